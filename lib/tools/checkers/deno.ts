import { optionsOf } from "../../shell/options.ts";
import { stat } from "../../system/files.ts";
import { absolute, contains } from "../../system/paths.ts";
import { failure } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { hasFile } from "../locate.ts";
import { type Checker, type CheckerJob, findingsIn, flagsMatching } from "./checker.ts";
import { TYPESCRIPT_SOURCE, TYPESCRIPT_SUPPRESSION } from "./typescript.ts";

const VALUED = "c config import-map lock";

const ERROR =
  /^(?:error: )?(?:(?<code>TS\d+) \[ERROR\]: )(?<message>.*)\n(?:.+\n)*? +at (?<path>file:\/\/.*):(?<line>\d+):(?<column>\d+)$/gm;

/** A module that does not parse or cannot be found ends the check. */
const MODULE_ERROR =
  /^error: (?<message>.*?)(?:\n(?:.*\n)*? +| )at (?<path>file:\/\/.*):(?<line>\d+):(?<column>\d+)$/gm;

export const denoCheck: Checker = {
  name: "deno check",
  language: "TypeScript",
  program: "deno",
  sources: TYPESCRIPT_SOURCE,
  manifests: /^deno\.jsonc?$/,
  suppression: TYPESCRIPT_SUPPRESSION,
  // Many Node packages have a deno.json only to be published.
  isConfiguredIn: (folder) =>
    hasFile(folder, ["deno.json", "deno.jsonc"]) &&
    !(hasFile(folder, ["package.json"]) && hasFile(folder, ["tsconfig.json"])),
  isCheck: ([subcommand]) => subcommand === "check",
  async check(job) {
    const options = optionsOf(job.commands[0]?.args.slice(1) ?? [], { valued: VALUED });
    const named = job.commands.flatMap(({ args }) => optionsOf(args.slice(1), { valued: VALUED }).operands);
    const files = await filesOf(named, job);
    if (files.length === 0) return undefined;

    const result = await job.run([
      job.program,
      // `deno check` of 2.9 downloads even with --cached-only. This checks the same, and runs nothing.
      ...["test", "--no-run", "--cached-only", "--permit-no-files"],
      hasFile(job.folder, ["deno.lock"]) ? "--frozen" : "--no-lock",
      ...stat(`${job.folder}/node_modules`) ? ["--node-modules-dir=manual"] : [],
      ...flagsMatching(options, /^(c|config|import-map|unstable.*)$/),
      ...files.map((path) => `./${path}`),
    ], { DENO_NO_UPDATE_CHECK: "1", RUST_BACKTRACE: "0" });
    if (result.code === 0) return [];
    if (/--cached-only is specified|lockfile is out of date/.test(result.stderr)) {
      throw new Unavailable("Its dependencies are not installed. Run deno install.", "setup");
    }
    const output = result.stderr.replaceAll("\r\n", "\n");
    const errors = findingsIn(output, { pattern: ERROR, folder: job.folder });
    if (errors.length > 0) return errors;
    const [stop] = findingsIn(output, { pattern: MODULE_ERROR, folder: job.folder });
    if (!stop) throw failure(result);
    return [{ ...stop, halts: true }];
  },
};

/** The files that the project's commands name, or else all of its TypeScript. */
async function filesOf(operands: readonly string[], job: CheckerJob): Promise<string[]> {
  const bases = operands.map((operand) => absolute(job.folder, operand.replace(/[^/]*[*?{].*/, "")));
  return (await job.sources()).filter((path) => {
    const full = absolute(job.folder, path);
    const isNamed = bases.length === 0 || bases.some((base) => contains(base, full));
    return bases.includes(full) || (isNamed && /\.[cm]?tsx?$/.test(path));
  });
}
