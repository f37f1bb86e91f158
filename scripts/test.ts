// Builds the binary, fetches the tools and runs the tests. Arguments go to `deno test`.
import { build } from "./compile.ts";
import { importFlags } from "./offline/imports.ts";
import { claudeProgram, nodeModules, OLDER_RUFFS, pythonFolder, ruffFolder } from "./tools.ts";
import { must, ROOT } from "./workspace.ts";

type Counts = Record<"passed" | "failed" | "skipped", number>;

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
  // A run that breaks down before its summary has failed too.
  return {
    passed: count("passed"),
    failed: Math.max(count("failed"), success ? 0 : 1),
    skipped: count("ignored"),
  };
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
const total = (key: keyof Counts) => runs.reduce((sum, run) => sum + run[key], 0);
console.log(
  `${total("passed")} passed, ${total("failed")} failed${
    total("skipped") ? `, ${total("skipped")} skipped` : ""
  }`,
);
Deno.exit(total("failed") > 0 ? 1 : 0);
