// What every driver needs to start a tool and read its answer.
import * as z from "zod/mini";
import { failure, type Result } from "../../system/process.ts";
import { oneLine } from "../../system/text.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import type { Finding, ResolvedTool, ToolFlag } from "../tool.ts";

/** A tool's program; throws if it is not installed. */
export function programOf({ row, program }: ResolvedTool): string {
  if (program) return program;
  const name = row.configuredProgram ?? row.name;
  throw new Unavailable(`${name} was not found in the project or on PATH. Install it there.`, "setup");
}

/** The deadline of one run: 10 s for an edit, and longer for the many files of a gate. */
export function secondsFor(files: number): number {
  return Math.min(60, 10 + Math.max(0, files - 2));
}

/** Flags as arguments. */
export function flagArgs(flags: readonly ToolFlag[]): string[] {
  return flags.flatMap(({ name, long, value }) => {
    if (value === undefined) return `${long ? "--" : "-"}${name}`;
    return long ? `--${name}=${value}` : [`-${name}`, value];
  });
}

/** The values of a flag, which may have several names. */
export function flagValues({ flags }: ResolvedTool, ...names: readonly string[]): string[] {
  return flags.filter(({ name }) => names.includes(name)).flatMap(({ value }) => value ?? []);
}

/** A finding blocks as far as it would fail the project's own command. */
export function blocksFor(
  { failsOn }: ResolvedTool,
  { isWarning }: { isWarning: boolean },
): Finding["blocks"] {
  return failsOn === "nothing" || (isWarning && failsOn === "error") ? "nothing" : "commit";
}

/** The JSON list that a tool printed. Anything else means that it did not do its job. */
export function listIn<Item extends z.ZodMiniType>(
  result: Result,
  { item, count }: { item: Item; count?: number },
): z.infer<Item>[] {
  const { data } = z.array(item).safeParse(attempt(() => JSON.parse(result.stdout)));
  if (data && data.length === (count ?? data.length)) return data;
  if (result.code !== 0 && result.stderr) throw failure(result);
  throw new Unavailable(
    `${result.name} printed something unexpected: ${oneLine(result.stdout, 80)}`,
    "setup",
  );
}
