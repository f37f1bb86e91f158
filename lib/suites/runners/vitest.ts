import { without } from "../../system/without.ts";
import { jsonRunner } from "../languages/json_runners.ts";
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

export const VITEST: Runner = jsonRunner({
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
});
