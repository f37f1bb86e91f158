import type { CliCommand } from "./command.ts";

export const CHECK: CliCommand = {
  name: "check",
  summary: "Run the gates' checks on the working tree",
  flags: {},
  run() {
    throw new Error("Not built yet");
  },
};
