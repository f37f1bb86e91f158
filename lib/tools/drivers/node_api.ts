import type * as z from "zod/mini";
import { run } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import type { ResolvedTool, Source } from "../tool.ts";
import { listIn, programOf, secondsFor } from "./invocation.ts";

const SMALL_JOB = 100_000;

/** Rules that use types first load the whole project, however few files have changed. */
const LINT_TIME_FACTOR = 6;

/**
 * Calls a Node package's API on many sources in one process, which its command line cannot do for texts that
 * are not on disk. `script` is an expression for `async (api, settings) => async (source) => answer`. The settings
 * and the sources travel as data on stdin.
 */
export async function callPackage<Answer extends z.ZodMiniType>(
  sources: readonly Source[],
  { tool, script, settings, answer }: {
    tool: ResolvedTool;
    script: string;
    settings: unknown;
    answer: Answer;
  },
): Promise<z.infer<Answer>[]> {
  // The answer has the last line to itself, because config files and plugins may print too.
  const main = `(async () => {
    const { folder, settings, sources } = JSON.parse(require("fs").readFileSync(0, "utf8"));
    const handle = await (${script})(require(folder), settings);
    const answers = [];
    for (const source of sources) answers.push(await handle(source));
    process.stdout.write("\\n" + JSON.stringify(answers), () => process.exit(0));
  })().catch((error) => { console.error(error.message); process.exit(2); })`;
  const input = JSON.stringify({ folder: programOf(tool), settings, sources });
  const seconds = secondsFor(sources.length) * (tool.job === "lint" ? LINT_TIME_FACTOR : 1);
  // For a small job, Node spends more on optimising than it wins back. Loading certificates takes another 30 ms.
  const isSmall = tool.job === "format" && input.length < SMALL_JOB;
  const argv = ["node", ...isSmall ? ["--no-opt"] : [], "-e", main];
  const options = { cwd: tool.folder, input, seconds, env: { NODE_EXTRA_CA_CERTS: "" } };
  const result = await run(argv, options).catch((error) => {
    const isTimeout = error instanceof Unavailable && error.fault === "timeout";
    throw isTimeout ? new Unavailable(error.message.replace(/^node\S*/, tool.row.name), "timeout") : error;
  });
  const stdout = result.stdout.slice(result.stdout.lastIndexOf("\n") + 1);
  return listIn({ ...result, name: tool.row.name, stdout }, { item: answer, count: sources.length });
}
