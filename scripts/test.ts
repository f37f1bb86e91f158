// Builds the binary, fetches the tools and runs the tests. Arguments go to `deno test`.
import { build } from "./compile.ts";
import { importFlags } from "./offline/imports.ts";
import { claudeProgram, condaProgram, nodeModules, OLDER_RUFFS, pythonFolder, ruffFolder } from "./tools.ts";
import { CACHE, exists, must, ROOT } from "./workspace.ts";

/** The tests that drive hooks through a program, and so depend on the runtime inside it. */
const RUNTIME_TESTS = ["tests/hooks", "tests/faults"];

function runTests(
  args: readonly string[],
  env: Record<string, string> = {},
): { passed: number; failed: number; skipped: number } {
  const report = `${CACHE}/junit.xml`;
  if (exists(report)) Deno.removeSync(report);
  const flags = [
    "-A",
    "--no-check",
    "--parallel",
    "--reporter=dot",
    `--junit-path=${report}`,
    ...importFlags(),
  ];
  const command = { args: ["test", ...flags, ...args], cwd: ROOT, env };
  const { success } = new Deno.Command(Deno.execPath(), { ...command, stdout: "inherit", stderr: "inherit" })
    .outputSync();
  const xml = exists(report) ? Deno.readTextFileSync(report) : "";
  const count = (tag: RegExp) => xml.match(tag)?.length ?? 0;
  const [failed, skipped] = [count(/<(failure|error)\b/g), count(/<skipped\b/g)];
  // A test file that fails to load has no test case of its own.
  return {
    passed: count(/<testcase\b/g) - failed - skipped,
    failed: success ? failed : Math.max(failed, 1),
    skipped,
  };
}

const binary = build();
// Parallel test files would otherwise race to fetch these.
for (const version of OLDER_RUFFS) ruffFolder(version);
for (const fetch of [ruffFolder, pythonFolder, nodeModules, claudeProgram]) fetch();
condaProgram("actionlint");

const runs = [runTests(Deno.args)];
if (Deno.args.length === 0 && !must([binary, "--version"]).includes(Deno.version.deno)) {
  console.log(
    `The binary holds an older runtime than releases do. The hook tests again, on Deno ${Deno.version.deno}:`,
  );
  runs.push(
    runTests(RUNTIME_TESTS.filter((folder) => exists(`${ROOT}/${folder}`)), { TENTER_TEST_BUNDLE: "1" }),
  );
}
const total = (key: keyof typeof runs[number]) => runs.reduce((sum, run) => sum + run[key], 0);
console.log(
  `${total("passed")} passed, ${total("failed")} failed${
    total("skipped") ? `, ${total("skipped")} skipped` : ""
  }`,
);
Deno.exit(total("failed") > 0 ? 1 : 0);
