import type { ShellCommand } from "../../core/event.ts";
import { asBash } from "../../shell/powershell.ts";
import type { Step } from "../effect.ts";
import { onMatches } from "../selection.ts";
import { trace } from "../trace.ts";
import { CMDLET_PROGRAMS } from "./cmdlets.ts";
import { DATABASE_PROGRAMS } from "./databases.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FIND_PROGRAMS } from "./find.ts";
import { GIT_PROGRAMS } from "./git.ts";
import { INTERPRETER_PROGRAMS } from "./interpreters.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { TEXT_PROGRAMS } from "./text.ts";
import { TRANSFER_PROGRAMS } from "./transfers.ts";
import { WRAPPER_PROGRAMS } from "./wrappers.ts";

export const PROGRAM_TABLES = [
  TEXT_PROGRAMS,
  WRAPPER_PROGRAMS,
  GIT_PROGRAMS,
  FILE_PROGRAMS,
  FIND_PROGRAMS,
  REMOTE_PROGRAMS,
  TRANSFER_PROGRAMS,
  DATABASE_PROGRAMS,
  INTERPRETER_PROGRAMS,
  CMDLET_PROGRAMS,
];

/** Every call that a command may make, in order, with its effects. */
export function stepsOf({ text, dialect, cwd }: ShellCommand): Step[] {
  const script = { text: dialect === "powershell" ? asBash(text) : text, cwd };
  return trace(script, PROGRAM_TABLES)
    .map(({ call, effects }) => ({ call, effects: effects.flatMap(onMatches) }));
}
