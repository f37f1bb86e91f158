import * as z from "zod/mini";
import { failure, type Result, run } from "../system/process.ts";
import { oneLine } from "../system/text.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";
import type { Source, Use } from "./tool.ts";

const SMALL_JOB = 100_000;

/** A tool's program; throws if it is not installed. */
export function programOf({ tool, program }: Use): string {
  if (program) return program;
  throw new Unavailable(`${tool.name} was not found in the project or on PATH. Install it there.`, "setup");
}

/** The deadline of one run: 10 s for an edit, and longer for the many files of a gate. */
export function secondsFor(files: number): number {
  return Math.min(60, 10 + Math.max(0, files - 2));
}

/** What a tool printed, as JSON of a known shape. Anything else means that it did not do its job. */
export function parsed<T>(result: Result, schema: z.ZodMiniType<T>, text = result.stdout): T {
  const checked = schema.safeParse(attempt(() => JSON.parse(text)));
  if (checked.success) return checked.data;
  if (result.code !== 0 && result.stderr) throw failure(result);
  throw new Unavailable(`${result.name} printed something unexpected: ${oneLine(text, 80)}`, "setup");
}

/**
 * Calls a Node package's API on many sources in one process, which its command line cannot do for texts that
 * are not on disk. `script` is an expression for `async (api) => async (source) => answer`. The sources travel
 * as data on stdin.
 */
export async function callPackage<T>(
  sources: readonly Source[],
  { use, script, answer }: { use: Use; script: string; answer: z.ZodMiniType<T> },
): Promise<T[]> {
  // The answer has the last line to itself, because config files and plugins may print too.
  const main = `(async () => {
    const { folder, sources } = JSON.parse(require("fs").readFileSync(0, "utf8"));
    const handle = await (${script})(require(folder));
    const answers = [];
    for (const source of sources) answers.push(await handle(source));
    process.stdout.write("\\n" + JSON.stringify(answers), () => process.exit(0));
  })().catch((error) => { console.error(error.message); process.exit(2); })`;
  const input = JSON.stringify({ folder: programOf(use), sources });
  const seconds = secondsFor(sources.length) * (use.tool.lint ? 3 : 1);
  // For a small job, Node spends more on optimising than it wins back. Loading certificates takes another 30 ms.
  const argv = ["node", ...input.length < SMALL_JOB ? ["--no-opt"] : [], "-e", main];
  const result = {
    ...await run(argv, { cwd: use.folder, input, seconds, env: { NODE_EXTRA_CA_CERTS: "" } }),
    name: use.tool.name,
  };
  const lastLine = result.stdout.slice(result.stdout.lastIndexOf("\n") + 1);
  return parsed(result, z.array(answer).check(z.length(sources.length)), lastLine);
}
