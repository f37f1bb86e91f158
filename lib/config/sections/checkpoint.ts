import * as z from "zod/mini";
import { section, setting } from "./parts.ts";

const aboveZero = z.number("a number above 0").check(z.gt(0, "a number above 0"));

export const CHECKPOINT_SECTION = {
  checkpoint: section({
    keepDays: setting(
      aboveZero,
      "How long copies are kept. The default is 7. A project's file can only shorten it.",
    ),
    maxMegabytes: setting(
      aboveZero,
      "The room for all projects' copies. The default is 500. In a project's file, the room for that project's.",
    ),
  }),
};
