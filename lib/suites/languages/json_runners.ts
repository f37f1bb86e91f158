// vitest and jest: finding their calls in a script, changing their arguments, and reading their JSON report.
import { basename } from "@std/path/posix";
import { isKnown } from "../../shell/markers.ts";
import { type Options, optionsOf } from "../../shell/options.ts";
import { findUp, stat, textOf } from "../../system/files.ts";
import { below, portable } from "../../system/paths.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import { without } from "../../system/without.ts";

import { dependsOn } from "../../tools/locate.ts";
import { writeJobFile } from "../job_files.ts";
import type {
  Candidate,
  Job,
  Observation,
  Runner,
  RunReport,
  TestCase,
  TestCommand,
  TestSelection,
  Workplace,
} from "../suite.ts";
import { JAVASCRIPT } from "./javascript.ts";
import { describeStack, nodeOptionsWith, stopsEarly } from "./node_runs.ts";
import {
  packageCommand,
  type ScriptStep,
  stepsOfCommand,
  testScriptCommand,
  testScriptOf,
  testStepsOf,
} from "./package_scripts.ts";

/**
 * Loaded into every Node that the script starts. In the runner, it swaps the arguments that the script gives for
 * Tenter's. Arguments added to `npm test` would reach only the script's last command.
 */
const SWAP_ARGUMENTS = `
const { program, calls, nodeOptions } = require("./job.json");
const name = require("path").basename(process.argv[1] || "").replace(/\\.[cm]?js$/, "");
const given = JSON.stringify(process.argv.slice(2));
const call = name === program && calls.find(({ from }) => JSON.stringify(from) === given);
if (call) {
  process.argv.splice(2, Infinity, ...call.to);
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(nodeOptions, "");
}
`;

/** A runner that writes jest's JSON report. */
export interface JsonRunner {
  readonly program: string;
  /** Its file in its package, and its arguments where a package has no test script. */
  readonly direct: readonly [file: string, ...args: string[]];
  /** Its flags that take a value. */
  readonly valued: string;
  /** Related files can be added after the arguments that a script gives. */
  readonly selectsByFlag: boolean;
  /** The filters for test files among a call's arguments. */
  filtersIn(options: Options): readonly string[];
  /** The arguments for one run that writes `report`, and with `related` runs only those files' tests. */
  argumentsFor(options: Options, run: { report: string; related?: readonly string[]; job: Job }): string[];
}

interface JsonReport {
  readonly testResults: readonly {
    readonly name: string;
    readonly status: string;
    readonly message?: string;
    readonly assertionResults: readonly {
      readonly ancestorTitles: readonly string[];
      readonly title: string;
      readonly status: string;
      readonly failureMessages?: readonly string[] | null;
    }[];
  }[];
}

/** The row of such a runner. */
export function jsonRunner(runner: JsonRunner): Runner {
  const { program } = runner;
  return {
    name: program,
    language: JAVASCRIPT,
    claims({ folder, files, tests }) {
      if (testScriptOf(folder)) return callsOf(program, folder).length > 0;
      const hasConfig = files.some((path) => path.startsWith(`${folder}/${program}.config.`));
      return tests.length > 0 && (hasConfig || dependsOn(folder, program));
    },
    recognises: (argv, folder) => stepsOfCommand(argv, folder).some((step) => step.program === program),
    command: jsonRunnerCommand(runner),
    canSelect: ({ folder }) => canSelectWith(runner, folder),
    followsImports: true,
    observe: (job) => observeJsonRunner(runner, job),
  };
}

/** The calls of a program in a package's test script. */
function callsOf(program: string, folder: string): ScriptStep[] {
  return testStepsOf(folder).filter((step) => step.program === program);
}

/** Whether each call of the runner in a package's test script can be changed to run only related tests. */
function canSelectWith(runner: JsonRunner, folder: string): boolean {
  return callsOf(runner.program, folder).every(({ args, setsNodeOptions, takesArguments }) => {
    const options = optionsOf(args, { valued: runner.valued });
    const isReadable = args.every((arg) => isKnown(arg) && !arg.includes("*")) &&
      !options.operands.some((_, index) => options.mayBeValue(index));
    return isReadable &&
      (!setsNodeOptions ||
        (takesArguments && runner.selectsByFlag && runner.filtersIn(options).length === 0));
  });
}

/** The test script, or in a package without one the runner itself. */
function jsonRunnerCommand({ program, direct: [file, ...args] }: JsonRunner) {
  return (suite: Candidate, workplace: Workplace): TestCommand => {
    if (testScriptOf(suite.folder)) return testScriptCommand(suite, workplace);
    const path = `node_modules/${program}/${file}`;
    const installed = findUp(suite.folder, (above) => stat(`${above}/${path}`) && above, suite.root);
    const upwards = below(installed ?? suite.folder, suite.folder)!.replace(/[^/]+\/?/g, "../");
    const command = packageCommand(() => ["node", upwards + path, ...args], { suite, workplace });
    if (!installed) throw new Unavailable(`${program} is not installed in this checkout`, "setup");
    return command;
  };
}

function observeJsonRunner(runner: JsonRunner, job: Job): Observation {
  const steps = stepsOfCommand(job.command.argv, job.folder);
  const own = steps.filter(({ program }) => program === runner.program);
  const reports = own.map((_, index) => `${job.scratch}/report-${index}.json`);
  function argumentsFor(args: readonly string[], report: string): string[] {
    const options = optionsOf(args, { valued: runner.valued });
    const related = job.selection && relatedFiles(job.selection, runner.filtersIn(options));
    // Both runners refuse an empty list.
    return runner.argumentsFor(options, { report, related: related?.length === 0 ? [report] : related, job });
  }
  const calls = own.map(({ args }, index) => ({ from: args, to: argumentsFor(args, reports[index]) }));
  const nodeOptions = `--require ${
    JSON.stringify(writeJobFile(job, { name: "swap.cjs", text: SWAP_ARGUMENTS }))
  }`;
  writeJobFile(job, {
    name: "job.json",
    text: JSON.stringify({ program: runner.program, calls, nodeOptions }),
  });
  // A script that sets NODE_OPTIONS itself shuts the hook out. Its last command can still be given arguments.
  const last = own.at(-1);
  const added = last?.setsNodeOptions && last.takesArguments
    ? without(argumentsFor([], reports.at(-1)!), last.args)
    : [];
  const [manager] = job.command.argv;
  return {
    argv: [...job.command.argv, ...added.length > 0 && basename(manager) === "npm" ? ["--"] : [], ...added],
    env: { NODE_OPTIONS: nodeOptionsWith(nodeOptions) },
    report(): RunReport | undefined {
      const written = reports.flatMap((path) =>
        attempt<JsonReport>(() => JSON.parse(textOf(path, Infinity)!)) ?? []
      );
      if (written.length === 0) return undefined;
      return { cases: written.flatMap((report) => casesOf(report, job)), stopsEarly: stopsEarly(own, steps) };
    },
  };
}

/** A script's own filters cannot go with related files, so then only the tests that they match are named. */
function relatedFiles({ tests, sources }: TestSelection, filters: readonly string[]): string[] {
  if (filters.length === 0) return [...new Set([...tests, ...sources])];
  const matches = (test: string, filter: string) =>
    test.includes(filter.replace(/^\.\//, "")) || attempt(() => new RegExp(filter).test(test));
  return tests.filter((test) => filters.some((filter) => matches(test, filter)));
}

function casesOf({ testResults }: JsonReport, job: Job): TestCase[] {
  return testResults.flatMap(({ name, status, message = "", assertionResults }): TestCase[] => {
    const file = portable(name);
    const cases = assertionResults.map(({ ancestorTitles, title, status, failureMessages }): TestCase => ({
      name: [file, ...ancestorTitles, title].filter(Boolean).join(" > "),
      status: status === "passed" || status === "failed" ? status : "skipped",
      file,
      ...status === "failed" && describeStack(failureMessages?.[0] ?? "", job),
      laterMessages: failureMessages?.slice(1).map((text) => describeStack(text, job).message ?? ""),
    }));
    if (status !== "failed" || cases.some(({ status }) => status === "failed")) return cases;
    const text = message.replace(/^\s*● Test suite failed to run\s*/, "") || "A hook of the file failed";
    return [...cases, { name: file, status: "failed", file, inSetUp: true, ...describeStack(text, job) }];
  });
}
