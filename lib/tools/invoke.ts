import { run } from "../system/process.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Answer, Answering } from "./answers.ts";
import type { ResolvedTool, Source } from "./tool.ts";

const SMALL_JOB = 100_000;

/** A tool's program; throws if it is not installed. */
export function programOf({ tool, program }: ResolvedTool): string {
  if (program) return program;
  throw new Unavailable(`${tool.name} was not found in the project or on PATH. Install it there.`, "setup");
}

/** The deadline of one run: 10 s for an edit, and longer for the many files of a gate. */
export function secondsFor(files: number): number {
  return Math.min(60, 10 + Math.max(0, files - 2));
}

/**
 * Calls a Node package's API on many sources in one process, which its command line cannot do for texts that
 * are not on disk. `script` is an expression for `async (api) => async (source) => answer`. The sources travel
 * as data on stdin.
 */
export async function callPackage<Name extends Answering>(
  sources: readonly Source[],
  { use, tool, script }: { use: ResolvedTool; tool: Name; script: string },
): Promise<Answer<Name>[]> {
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
  const [result, { answersIn }] = await Promise.all([
    run(argv, { cwd: use.folder, input, seconds, env: { NODE_EXTRA_CA_CERTS: "" } }),
    import("./answers.ts"),
  ]);
  const stdout = result.stdout.slice(result.stdout.lastIndexOf("\n") + 1);
  return answersIn({ ...result, name: tool, stdout }, { tool, count: sources.length });
}
