import type { CliCommand } from "./command.ts";

export const TESTS: CliCommand = {
  name: "tests",
  summary: "List the test suites, or allow or forbid them",
  flags: {},
  run() {
    throw new Error("Not built yet");
  },
};
