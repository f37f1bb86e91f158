import type { Language, Runner } from "../suite.ts";
import { CARGO } from "./cargo.ts";
import { DENO } from "./deno.ts";
import { GO } from "./go.ts";
import { JEST } from "./jest.ts";
import { NODE_TEST } from "./node_test_runner.ts";
import { PYTEST } from "./pytest.ts";
import { TEST_SCRIPT } from "./script.ts";
import { DJANGO, UNITTEST } from "./unittest.ts";
import { VITEST } from "./vitest.ts";

/** Every test runner. Within a language, the catch-all comes last. */
export const RUNNERS: readonly Runner[] = [
  DJANGO,
  UNITTEST,
  PYTEST,
  VITEST,
  JEST,
  NODE_TEST,
  TEST_SCRIPT,
  DENO,
  GO,
  CARGO,
];

export const LANGUAGES: readonly Language[] = [...new Set(RUNNERS.map(({ language }) => language))];
