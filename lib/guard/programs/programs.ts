import { asBash } from "../../shell/powershell.ts";
import type { Step } from "../effect.ts";
import { EVERYDAY_TABLES } from "../everyday.ts";
import { type Script, trace } from "../trace.ts";
import { CMDLET_PROGRAMS } from "./cmdlets.ts";
import { DATABASE_PROGRAMS } from "./databases.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FIND_PROGRAMS } from "./find.ts";
import { INTERPRETER_PROGRAMS } from "./interpreters.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";

export const OTHER_TABLES = [
  FILE_PROGRAMS,
  FIND_PROGRAMS,
  REMOTE_PROGRAMS,
  DATABASE_PROGRAMS,
  INTERPRETER_PROGRAMS,
  CMDLET_PROGRAMS,
];

export type Command = Script & { readonly dialect: "bash" | "powershell" };

/** Every call that a command may make, in order, with its effects. */
export function stepsOf({ text, dialect, cwd }: Command): Step[] {
  return trace({ text: dialect === "powershell" ? asBash(text) : text, cwd }, [
    ...EVERYDAY_TABLES,
    ...OTHER_TABLES,
  ]);
}
