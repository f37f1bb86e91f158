// node --test. Its file is not called node_test.ts, which Deno would take for a test.
import { optionsOf } from "../../shell/options.ts";
import { portable } from "../../system/paths.ts";
import { readRecords, writeJobFile } from "../job_files.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import { describeStack, nodeOptionsWith, stopsEarly } from "../languages/node_runs.ts";
import {
  type ScriptStep,
  stepsOfCommand,
  testScriptCommand,
  testStepsOf,
} from "../languages/package_scripts.ts";
import type { Job, Observation, Runner, TestCase } from "../suite.ts";

/** Each test file gets a process of its own, which this ends at once unless the file is wanted. */
const SKIP_UNWANTED = `
const { only } = require("./job.json");
const file = require("path").resolve(process.argv[1] || "").replace(/\\\\/g, "/");
const isTestFile = process.env.NODE_TEST_CONTEXT && !process.env.TENTER_IN_TEST_FILE;
if (isTestFile && only && !only.includes(file)) process.exit(0);
if (isTestFile) process.env.TENTER_IN_TEST_FILE = "1";
`;

/** A file that has no tests, or does not load, is itself reported as a test. */
const REPORTER = `
const fs = require("fs");
const path = require("path");
const report = (record) => fs.appendFileSync(path.join(__dirname, "report.jsonl"), JSON.stringify(record) + "\\n");
module.exports = async function* (events) {
  const titles = [];
  const printed = {};
  report({});
  for await (const { type, data } of events) {
    const file = data.file && data.file.startsWith("file:") ? require("url").fileURLToPath(data.file) : data.file;
    if (type === "test:stderr") printed[path.resolve(file || "")] = (printed[path.resolve(file || "")] || "") + data.message;
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, type: kind } = data.details;
    const isFile = data.nesting === 0 && path.resolve(data.name) === file;
    const isGroup = kind === "suite" || (error && error.failureType === "subtestsFailed");
    if ((isFile || isGroup) && (!error || error.failureType === "subtestsFailed")) continue;
    const cause = (error && error.cause) || error;
    report({
      file,
      titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name],
      status: data.skip ? "skipped" : data.todo ? "expected to fail" : error ? "failed" : "passed",
      inSetUp: Boolean(error) && (isFile || isGroup || error.failureType === "hookFailed"),
      text: isFile ? printed[file] : cause && String(cause.stack || cause.message || cause),
    });
  }
};
`;

interface NodeRecord extends Partial<Pick<TestCase, "file" | "status" | "inSetUp">> {
  readonly titles: readonly string[];
  readonly text?: string;
}

export const NODE_TEST: Runner = {
  name: "node --test",
  language: JAVASCRIPT,
  claims: ({ folder }) => testStepsOf(folder).some(isTestRun),
  recognises: (argv, folder) => stepsOfCommand(argv, folder).some(isTestRun),
  command: testScriptCommand,
  canSelect: ({ folder }) => !testStepsOf(folder).some(({ setsNodeOptions }) => setsNodeOptions),
  observe,
};

function isTestRun({ program, args }: ScriptStep): boolean {
  return /^(node|tsx)$/.test(program) && args.includes("--test");
}

function observe(job: Job): Observation {
  const steps = stepsOfCommand(job.command.argv, job.folder);
  const calls = steps.filter(isTestRun);
  writeJobFile(job, { name: "job.json", text: JSON.stringify({ only: job.selection?.tests }) });
  const flags = [
    `--require ${JSON.stringify(writeJobFile(job, { name: "skip.cjs", text: SKIP_UNWANTED }))}`,
    ...reporterFlags(calls, writeJobFile(job, { name: "reporter.cjs", text: REPORTER })),
  ];
  return {
    argv: job.command.argv,
    env: { NODE_OPTIONS: nodeOptionsWith(flags.join(" ")) },
    report() {
      const records = readRecords<NodeRecord>(job);
      const cases = records.flatMap(({ file, titles, status, inSetUp, text = "" }) => {
        // A file that crashed has printed where, then the error, then Node's version.
        const error = titles?.length === 0
          ? /^\w*Error\b[^]*?(?=\nNode\.js v|$(?![^]))/m.exec(text)?.[0] ?? text
          : text;
        const name = [portable(file ?? ""), ...titles ?? []].join(" > ");
        return status ? { name, status, file, inSetUp, ...describeStack(error, job) } : [];
      });
      return records.length > 0 ? { cases, stopsEarly: stopsEarly(calls, steps) } : undefined;
    },
  };
}

/** Node wants as many destinations as reporters, unless there is only one reporter. */
function reporterFlags(calls: readonly ScriptStep[], reporter: string): string[] {
  const [shape, ...otherShapes] = new Set(calls.map(({ args }) => {
    const { values } = optionsOf(args, { valued: "test-reporter test-reporter-destination" });
    if (values("test-reporter").length === 0) return "no reporter";
    return values("test-reporter-destination").length === 0 ? "no destination" : "complete";
  }));
  if (otherShapes.length > 0) return [];
  const toStdout = "--test-reporter-destination=stdout";
  return [
    `--test-reporter=file:///${encodeURI(reporter.replace(/^\//, ""))}`,
    toStdout,
    ...shape === "no reporter" ? ["--test-reporter=spec"] : [],
    ...shape === "complete" ? [] : [toStdout],
  ];
}
