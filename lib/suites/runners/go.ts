import { basename } from "@std/path/posix";
import { findUp } from "../../system/files.ts";
import { absolute, below, parentOf } from "../../system/paths.ts";
import type { Result } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { configText, hasFile } from "../../tools/locate.ts";
import { jsonLinesIn } from "../job_files.ts";
import { foldersWith, literal } from "../layout.ts";
import type { Job, Language, Runner, RunReport, TestCase } from "../suite.ts";

const STATUSES = { pass: "passed", fail: "failed", skip: "skipped" } as const;

/** Lines of a test's output that only repeat its events. */
const CHATTER = /^\s*(=== \w+|--- (FAIL|PASS|SKIP)|(FAIL|PASS|ok)\b|exit status |# )/;

interface GoEvent {
  readonly Action: string;
  readonly Package?: string;
  readonly ImportPath?: string;
  readonly FailedBuild?: string;
  readonly Test?: string;
  readonly Output?: string;
}

const GO_LANGUAGE: Language = {
  sources: /\.go$/,
  tests: /_test\.go$/,
  manifests: ["go.mod"],
  sharedFiles: /^go\.work(\.sum)?$/,
  suiteFolders: (files) => Promise.resolve(foldersWith(["go.mod"], files)),
  packageAt(folder) {
    const required = [...configText(`${folder}/go.mod`).matchAll(/^\s*(?:require\s+)?(\S+) v\d/gm)];
    return Promise.resolve({ name: moduleAt(folder), dependencies: required.map(([, name]) => name) });
  },
  namedTests: (path, tests) => tests.filter((test) => parentOf(test) === parentOf(path)),
  importOf(path) {
    const top = findUp(parentOf(path), (folder) => hasFile(folder, ["go.mod"]) && folder) ?? parentOf(path);
    return new RegExp(`"${literal([moduleAt(top), below(top, parentOf(path))].filter(Boolean).join("/"))}"`);
  },
};

export const GO: Runner = {
  name: "go test",
  language: GO_LANGUAGE,
  claims: ({ tests }) => tests.length > 0,
  recognises: ([program, subcommand]) => basename(program) === "go" && subcommand === "test",
  command: () => ({ argv: ["go", "test", "./..."], env: { GOPROXY: "off", GOTOOLCHAIN: "local" } }),
  canSelect: () => true,
  observe(job) {
    const [go, test, ...args] = job.command.argv;
    const packages = job.selection && packagesIn(job.selection.tests, job.folder);
    return {
      argv: [go, test, "-json", ...packages ?? args],
      reportsOnStdout: true,
      report: (result) => reportOf(result, job),
    };
  },
};

function moduleAt(folder: string): string | undefined {
  return /^module\s+"?([^\s"]+)/m.exec(configText(`${folder}/go.mod`))?.[1];
}

/** The packages of some test files, or of their folders, less those that `./...` passes over. */
function packagesIn(tests: readonly string[], top: string): string[] {
  const folders = tests.map((path) => below(top, path.endsWith(".go") ? parentOf(path) : path) ?? "");
  const collected = [...new Set(folders)].filter((folder) => !/(^|\/)([._]|testdata(\/|$))/.test(folder));
  return collected.map((folder) => `./${folder}`);
}

function reportOf({ stdout, stderr }: Result, job: Job): RunReport | undefined {
  const missing = /.*(module lookup disabled by GOPROXY=off|requires go >= .*GOTOOLCHAIN=local).*/.exec(
    stderr + stdout,
  );
  if (missing) {
    const need = missing[1].startsWith("module")
      ? "Its modules are not downloaded. Run go mod download."
      : "It needs a newer Go.";
    return { cases: [], fault: new Unavailable(need, "setup") };
  }
  const events = jsonLinesIn<GoEvent>(stdout);
  if (events.length === 0) return undefined;
  const outputs = Map.groupBy(
    events.filter(({ Output }) => Output),
    (event) => event.ImportPath ?? `${event.Package} ${event.Test}`,
  );
  const endings = events.filter(({ Action }) => Action in STATUSES);
  const failed = endings.filter(({ Action, Test }) => Action === "fail" && Test);
  const module = moduleAt(job.folder) ?? "";

  const cases = endings.flatMap(({ Action, Package = "", Test, FailedBuild }): TestCase[] => {
    // A package or a test fails when one of its own tests does, and that says it better.
    const hasFailedChild = failed.some((other) =>
      other.Package === Package && (!Test || other.Test!.startsWith(`${Test}/`))
    );
    if (Test ? Action === "fail" && hasFailedChild : Action !== "fail" || hasFailedChild) return [];
    const relative = below(module, Package) ?? Package;
    const file = absolute(job.folder, relative || ".");
    const name = [relative || ".", Test].filter(Boolean).join(" ").replace(/^\. /, "");
    if (Action !== "fail") return [{ name, file, status: STATUSES[Action as "pass" | "skip"] }];
    // A panic in a subtest is printed under the test that holds it.
    const owners = [
      FailedBuild ?? `${Package} ${Test}`,
      ...Test?.includes("/") ? [`${Package} ${Test.split("/")[0]}`] : [],
    ];
    const text = owners.flatMap((owner) => outputs.get(owner) ?? []).map(({ Output }) => Output).join("");
    const described = describeOutput(
      text.split("\n").some((line) => line && !CHATTER.test(line)) ? text : stderr,
      {
        folder: Test ? file : job.folder,
        root: job.workplace.root,
      },
    );
    // A panic ends the package's run, and hides its later tests.
    return [{ name, file, status: "failed", inSetUp: !Test || /^panic: /m.test(text), ...described }];
  });
  return { cases };
}

function describeOutput(
  text: string,
  { folder, root }: { folder: string; root: string },
): Pick<TestCase, "message" | "place"> {
  const [told, stack = ""] = text.split(/^goroutine \d+ /m);
  const lines = told.split("\n").filter((line) => !CHATTER.test(line)).map((line) => line.trim());
  const frame = stack.match(/(?<=\t).+\.go:\d+/g)?.find((place) => below(root, place));
  const [prefix = "", place] = /^(\S+\.go:\d+)(?::\d+)?: ?/.exec(lines[0] ?? "") ?? [];
  return {
    message: [...new Set(lines)].join("\n").slice(prefix.length),
    place: place ? absolute(folder, place) : frame,
  };
}
