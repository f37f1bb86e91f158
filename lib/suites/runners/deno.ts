import { basename } from "@std/path/posix";
import { parse } from "jsonc-parser";
import { optionsOf } from "../../shell/options.ts";
import { simpleCommandsOf } from "../../shell/split.ts";
import { textOf } from "../../system/files.ts";
import { absolute, contains } from "../../system/paths.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { pairsOf, textsOf, valueAt } from "../../tools/documents.ts";
import { configText } from "../../tools/locate.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import { describeStack } from "../languages/node_runs.ts";
import { testScriptOf } from "../languages/package_scripts.ts";
import { foldersWith } from "../layout.ts";
import type { Job, Language, Observation, Runner, TestCase } from "../suite.ts";

const MANIFESTS = ["deno.json", "deno.jsonc"];

const VALUED = "c config import-map filter reporter junit-path lock cert location seed ext";

const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

const DENO_LANGUAGE: Language = {
  ...JAVASCRIPT,
  installedFrom: undefined,
  tests: /([._/]test|\/__tests__\/.*)\.m?[jt]sx?$/,
  manifests: MANIFESTS,
  sharedFiles: /^(deno\.(jsonc?|lock)|import_map\.json)$/,
  suiteFolders(files) {
    const folders = foldersWith(MANIFESTS, files);
    // A workspace's task runs its members' tests, with the permissions that they need.
    const workspaces = folders.filter((folder) => valueAt(configAt(folder), "workspace") && taskAt(folder));
    const isMember = (folder: string) => workspaces.some((top) => contains(top, folder)) && !taskAt(folder);
    return Promise.resolve(folders.filter((folder) => !isMember(folder)));
  },
  packageAt(folder) {
    const specifiers = pairsOf(valueAt(configAt(folder), "imports")).flatMap(([, specifier]) =>
      textsOf(specifier)
    );
    return Promise.resolve({
      name: textsOf(valueAt(configAt(folder), "name"))[0],
      dependencies: specifiers.flatMap((specifier) => /^jsr:\/?(@[^/]+\/[^@/]+)/.exec(specifier)?.[1] ?? []),
    });
  },
};

export const DENO: Runner = {
  name: "deno test",
  language: DENO_LANGUAGE,
  // Many Node packages have a deno.json only to publish to JSR.
  claims: ({ folder, tests }) => taskAt(folder) !== undefined || (tests.length > 0 && !testScriptOf(folder)),
  recognises: ([program, subcommand]) => basename(program) === "deno" && subcommand === "test",
  command: ({ folder }) => ({
    argv: taskAt(folder) ? ["deno", "task", "test"] : ["deno", "test", "--cached-only"],
    env: { DENO_NO_UPDATE_CHECK: "1", DENO_NO_PROMPT: "1" },
  }),
  // Files that are named would run even where the task or the config names others.
  canSelect: ({ folder }) =>
    valueAt(configAt(folder), "test", "include") === undefined &&
    optionsOf(testArgumentsAt(folder) ?? ["."], { valued: VALUED }).operands.length === 0,
  observe,
};

function configAt(folder: string): unknown {
  return parse(configText(`${folder}/deno.json`) || configText(`${folder}/deno.jsonc`));
}

function taskAt(folder: string): string | undefined {
  const task = valueAt(configAt(folder), "tasks", "test");
  return textsOf(valueAt(task, "command") ?? task)[0];
}

/** The arguments of the `deno test` with which the test task ends; undefined if it ends with something else. */
function testArgumentsAt(folder: string): readonly string[] | undefined {
  const [program, subcommand, ...args] = simpleCommandsOf(taskAt(folder) ?? "deno test").at(-1)?.argv ?? [];
  return program === "deno" && subcommand === "test" && !args.includes("--") ? args : undefined;
}

function observe(job: Job): Observation {
  const { argv } = job.command;
  const isTask = argv[1] === "task";
  const args = isTask ? testArgumentsAt(job.folder) : argv.slice(2);
  const options = optionsOf(args ?? [], { valued: VALUED });
  if (!args || options.hasExactly("junit-path")) return { argv, report: () => undefined };
  const path = `${job.scratch}/junit.xml`;
  const flags = ["permit-no-files", ...isTask ? ["cached-only"] : []].filter((flag) =>
    !options.hasExactly(flag)
  );
  const added = [`--junit-path=${path}`, ...flags.map((flag) => `--${flag}`), ...job.selection?.tests ?? []];
  return {
    argv: isTask ? [...argv, ...added] : argv.toSpliced(2, 0, ...added),
    report({ code, stderr }) {
      if (code !== 0 && /--cached-only is specified|not found in cache/.test(stderr)) {
        return {
          cases: [],
          fault: new Unavailable("Its dependencies are not downloaded. Run deno install.", "setup"),
        };
      }
      // A type error writes no report.
      const junit = textOf(path, Infinity);
      if (!isTask && /(NotCapable|PermissionDenied): Requires /.test(junit ?? "")) {
        return {
          cases: [],
          fault: new Unavailable("Its tests need permissions. Give them in a test task.", "setup"),
        };
      }
      return junit || code === 0
        ? { cases: casesIn(junit ?? "", job), stopsEarly: options.hasExactly("fail-fast") }
        : undefined;
    },
  };
}

/** Deno writes one flat element for each test and step, so a pattern reads them all. */
function casesIn(junit: string, job: Job): TestCase[] {
  const elements = [
    ...junit.matchAll(/<testcase name="([^"]*)" classname="([^"]*)"[^>]*?(?:\/>|>([^]*?)<\/testcase>)/g),
  ];
  return elements.flatMap(([, title, module, body = ""]): TestCase[] => {
    const file = absolute(job.folder, decoded(module));
    const [, summary = "", details = ""] =
      /<(?:failure|error) message="([^"]*)"[^>]*?(?:\/>|>([^<]*))/.exec(body) ?? [];
    if (/^\d+ test steps? failed/.test(summary)) return [];
    const name = `${file} > ${decoded(title)}`;
    if (!/<(failure|error)\b/.test(body)) {
      return [{ name, file, status: body.includes("<skipped") ? "skipped" : "passed" }];
    }
    return [{
      name,
      file,
      status: "failed",
      inSetUp: body.includes("<error"),
      ...describeStack(decoded(details || summary), job),
    }];
  });
}

function decoded(xml: string): string {
  return xml.replace(/&(lt|gt|amp|quot|apos);/g, (_, name: keyof typeof ENTITIES) => ENTITIES[name]);
}
