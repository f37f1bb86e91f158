// Programs that only conda-forge offers at a pinned version.
import { condaProgram } from "../tools.ts";

export function fetchAll(): void {
  condaProgram("actionlint");
}
