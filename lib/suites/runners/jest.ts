import { without } from "../../system/without.ts";
import { jsonRunner } from "../languages/json_runners.ts";
import type { Runner } from "../suite.ts";

const PATTERN_FLAGS = "testPathPattern testPathPatterns";
const REPLACED =
  "watch watchAll coverage collectCoverage b bail u updateSnapshot outputFile json ci passWithNoTests";

export const JEST: Runner = jsonRunner({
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
});
