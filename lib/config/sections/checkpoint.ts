import { section } from "./parts.ts";

export const CHECKPOINT_SECTION = {
  checkpoint: section({}),
};
