import { dependsOn } from "../../tools/locate.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import {
  callsOf,
  canSelectWith,
  type JsonRunner,
  jsonRunnerCommand,
  observeJsonRunner,
} from "../languages/node_runs.ts";
import { stepsOfCommand, testScriptOf } from "../languages/package_scripts.ts";
import { without } from "../sameness.ts";
import type { Runner } from "../suite.ts";

const PATTERN_FLAGS = "testPathPattern testPathPatterns";
const REPLACED =
  "watch watchAll coverage collectCoverage b bail u updateSnapshot outputFile json ci passWithNoTests";

const JEST_JSON: JsonRunner = {
  program: "jest",
  direct: ["bin/jest.js"],
  valued: `c config rootDir env testEnvironment w maxWorkers t testNamePattern outputFile testTimeout shard
    coverageDirectory coverageProvider cacheDirectory ${PATTERN_FLAGS}`,
  selectsByFlag: true,
  filtersIn: ({ operands, values }) => [...operands, ...values(PATTERN_FLAGS)],
  argumentsFor(options, { report, related, job }) {
    // jest keeps a cache for each root, which for a copy would stay behind.
    const cache = job.workplace.root === job.suite.root ? [] : [`--cacheDirectory=${job.scratch}/cache`];
    return [
      ...related
        ? without(options.without(`${REPLACED} ${PATTERN_FLAGS}`), options.operands)
        : options.without(REPLACED),
      ...["--ci", "--bail=0", "--passWithNoTests", "--coverage=false", "--watchman=false", ...cache],
      ...["--json", `--outputFile=${report}`],
      ...related ? ["--findRelatedTests", ...related] : [],
    ];
  },
};

export const JEST: Runner = {
  name: "jest",
  language: JAVASCRIPT,
  claims: ({ folder, files, tests }) =>
    testScriptOf(folder) ? callsOf("jest", folder).length > 0 : tests.length > 0 &&
      (dependsOn(folder, "jest") || files.some((path) => path.startsWith(`${folder}/jest.config.`))),
  recognises: (argv, folder) => stepsOfCommand(argv, folder).some(({ program }) => program === "jest"),
  command: jsonRunnerCommand(JEST_JSON),
  canSelect: ({ folder }) => canSelectWith(JEST_JSON, folder),
  followsImports: true,
  observe: (job) => observeJsonRunner(JEST_JSON, job),
};
