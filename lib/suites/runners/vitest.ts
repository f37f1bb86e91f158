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

const VALUED =
  `c config r root dir project t testNamePattern reporter outputFile outputFile.json outputFile.junit
  environment pool mode exclude shard bail retry maxWorkers minWorkers testTimeout hookTimeout configLoader
  coverage.provider coverage.reporter coverage.include coverage.exclude browser.name workspace`;

/** vitest refuses a flag that comes twice. */
const REPLACED =
  `run w watch ui u update reporter outputFile outputFile.json outputFile.junit bail passWithNoTests cache
  no-cache coverage coverage.enabled no-coverage`;

const SUBCOMMAND = /^(run|watch|dev)$/;

const VITEST_JSON: JsonRunner = {
  program: "vitest",
  direct: ["vitest.mjs", "run"],
  valued: VALUED,
  selectsByFlag: false,
  filtersIn: ({ operands }) => operands.filter((operand) => !SUBCOMMAND.test(operand)),
  argumentsFor(options, { report, related }) {
    const own = options.without(REPLACED);
    return [
      ...related
        ? ["related", ...related, ...without(own, options.operands)]
        : own.map((arg) => arg.replace(SUBCOMMAND, "run")),
      ...["--run", "--bail=0", "--passWithNoTests", "--no-cache", "--coverage.enabled=false"],
      ...["--reporter=dot", "--reporter=json", `--outputFile.json=${report}`],
    ];
  },
};

export const VITEST: Runner = {
  name: "vitest",
  language: JAVASCRIPT,
  claims: ({ folder, files, tests }) =>
    testScriptOf(folder) ? callsOf("vitest", folder).length > 0 : tests.length > 0 &&
      (dependsOn(folder, "vitest") || files.some((path) => path.startsWith(`${folder}/vitest.config.`))),
  recognises: (argv, folder) => stepsOfCommand(argv, folder).some(({ program }) => program === "vitest"),
  command: jsonRunnerCommand(VITEST_JSON),
  canSelect: ({ folder }) => canSelectWith(VITEST_JSON, folder),
  followsImports: true,
  observe: (job) => observeJsonRunner(VITEST_JSON, job),
};
