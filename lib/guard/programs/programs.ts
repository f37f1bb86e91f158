import { asBash } from "../../shell/powershell.ts";
import type { Step } from "../effect.ts";
import { EVERYDAY_TABLES } from "../everyday.ts";
import { onMatches } from "../selection.ts";
import { type Script, trace } from "../trace.ts";
import { CMDLET_PROGRAMS } from "./cmdlets.ts";
import { DATABASE_PROGRAMS } from "./databases.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { FIND_PROGRAMS } from "./find.ts";
import { INTERPRETER_PROGRAMS } from "./interpreters.ts";
import { REMOTE_PROGRAMS } from "./remote.ts";
import { TRANSFER_PROGRAMS } from "./transfers.ts";

export const OTHER_TABLES = [
  FILE_PROGRAMS,
  FIND_PROGRAMS,
  REMOTE_PROGRAMS,
  TRANSFER_PROGRAMS,
  DATABASE_PROGRAMS,
  INTERPRETER_PROGRAMS,
  CMDLET_PROGRAMS,
];

export type Command = Script & { readonly dialect: "bash" | "powershell" };

/** Every call that a command may make, in order, with its effects. */
export function stepsOf({ text, dialect, cwd }: Command): Step[] {
  const script = { text: dialect === "powershell" ? asBash(text) : text, cwd };
  return trace(script, [...EVERYDAY_TABLES, ...OTHER_TABLES])
    .map(({ call, effects }) => ({ call, effects: effects.flatMap(onMatches) }));
}
