// The one way to ask a tool about a text, whichever row it comes from.
import { memoized } from "../system/memoized.ts";
import { Unavailable } from "../system/unavailable.ts";
import { batched } from "./batching.ts";
import type { DriverName, ToolRow } from "./catalog/row.ts";
import { biome } from "./drivers/biome.ts";
import { black } from "./drivers/black.ts";
import { commandLine } from "./drivers/command_line.ts";
import { deno } from "./drivers/deno.ts";
import { eslint } from "./drivers/eslint.ts";
import { parser } from "./drivers/parser.ts";
import { prettier } from "./drivers/prettier.ts";
import { ruff } from "./drivers/ruff.ts";
import { rustfmt } from "./drivers/rustfmt.ts";
import { verifiedOutput } from "./formatter_output.ts";
import type { Driver, Finding, Formatted, ResolvedTool, Source } from "./tool.ts";

const DRIVERS: Readonly<Record<DriverName, Driver>> = {
  biome,
  black,
  deno,
  eslint,
  parser,
  prettier,
  ruff,
  rustfmt,
};

/** A row's own code, over what runs any row from its arguments. */
export const driverOf = memoized(({ driver }: ToolRow): Driver => ({
  ...commandLine,
  ...driver && DRIVERS[driver],
}));

/** Nothing runs on a guess at the project's settings. */
function usableDriver({ row, fault }: ResolvedTool): Driver {
  if (fault) throw new Unavailable(fault, "setup");
  return driverOf(row);
}

/** A linter's findings for a text. */
export const lint = batched<Finding[]>((sources, tool) => usableDriver(tool).lint!(sources, tool));

const formatWithEndings = batched<{ result: Formatted; crlf: boolean }>(
  async (sources, tool) =>
    (await usableDriver(tool).format!(sources, tool)).map((output, index) => ({
      result: verifiedOutput(output, { tool, source: sources[index] }),
      crlf: typeof output === "string" && output.includes("\r\n"),
    })),
  // A text that a formatter has produced is formatted.
  (answer) => (typeof answer.result === "string" ? { text: answer.result, answer } : undefined),
);

/** A text as its formatter would have it. */
export async function format(tool: ResolvedTool, source: Source): Promise<Formatted> {
  return (await formatWithEndings(tool, source)).result;
}

/** Whether its formatter would leave a text as it is, line endings aside. */
export async function isFormatted(tool: ResolvedTool, source: Source): Promise<boolean> {
  const { isFormatted: quickly } = usableDriver(tool);
  return (quickly && await quickly(source, tool)) || await format(tool, source) === source.text;
}

/** Whether the project's formatter wants CRLF line endings in a file. */
export async function wantsCrlf(tool: ResolvedTool, source: Source): Promise<boolean> {
  const { isFormatted: quickly } = usableDriver(tool);
  return !(quickly && await quickly(source, tool)) && (await formatWithEndings(tool, source)).crlf;
}

/** Lines of a text as its formatter would have them. */
export async function formatLines(
  source: Source,
  options: { tool: ResolvedTool; first: number; last: number },
): Promise<Formatted> {
  const { tool } = options;
  return verifiedOutput(await usableDriver(tool).formatLines!(source, options), { tool, source });
}
