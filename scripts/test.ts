// Builds the binary, fetches the tools and runs the tests. Arguments go to `deno test`.
import { build } from "./compile.ts";
import { importFlags } from "./offline/imports.ts";
import { claudeProgram, nodeModules, OLDER_RUFFS, pythonFolder, ruffFolder } from "./tools.ts";
import { must, ROOT } from "./workspace.ts";

interface Counts {
  readonly passed: number;
  readonly skipped: number;
  /** The names of the tests that failed. */
  readonly failures: readonly string[];
}

/** The tests that drive hooks through a program, and so depend on the runtime inside it. */
const RUNTIME_TESTS = ["tests/hooks", "tests/faults"];

/** Runs `deno test`, showing its output, and returns the counts of its last line. */
async function runTests(args: readonly string[], env: Record<string, string> = {}): Promise<Counts> {
  const options = { args: ["test", "-A", "--no-check", "--parallel", ...importFlags(), ...args], cwd: ROOT };
  const child = new Deno.Command(Deno.execPath(), {
    ...options,
    env: { ...env, NO_COLOR: "1" },
    stdout: "piped",
  }).spawn();
  const [shown, kept] = child.stdout.tee();
  const [output, { success }] = await Promise.all([
    new Response(kept).text(),
    child.status,
    shown.pipeTo(Deno.stdout.writable, { preventClose: true }),
  ]);
  const summary = output.split("\n").findLast((line) => /^(ok|FAILED) \|/.test(line)) ?? "";
  const count = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  const failures = [...output.matchAll(/^(.+ => .+) \.\.\. FAILED/gm)].map(([, name]) => name);
  // A file that does not load, or a run that breaks down, fails without naming a test.
  while (failures.length < Math.max(count("failed"), success ? 0 : 1)) {
    failures.push(`unnamed ${failures.length}`);
  }
  return { passed: count("passed"), skipped: count("ignored"), failures };
}

const binary = build();
// Parallel test files would otherwise race to fetch these.
for (const version of OLDER_RUFFS) ruffFolder(version);
for (const fetch of [ruffFolder, pythonFolder, nodeModules, claudeProgram]) fetch();

for (const { name } of Deno.readDirSync(`${ROOT}/scripts/tools`)) {
  (await import(`./tools/${name}`)).fetchAll();
}

const runs = [await runTests(Deno.args)];
if (Deno.args.length === 0 && !must([binary, "--version"]).includes(Deno.version.deno)) {
  console.log(
    `The binary holds an older runtime than releases do. The hook tests again, on Deno ${Deno.version.deno}:`,
  );
  runs.push(await runTests(RUNTIME_TESTS, { TENTER_TEST_BUNDLE: "1" }));
}
// A test that ran on both runtimes counts once, and has failed if it failed on either.
const [first] = runs;
const failed = new Set(runs.flatMap((run) => run.failures)).size;
const passed = first.passed + first.failures.length - failed;
console.log(
  `${Math.max(0, passed)} passed, ${failed} failed${first.skipped ? `, ${first.skipped} skipped` : ""}`,
);
Deno.exit(failed > 0 ? 1 : 0);
