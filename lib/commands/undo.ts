import type { CliCommand } from "./command.ts";

export const UNDO: CliCommand = {
  name: "undo",
  summary: "Bring back what a call of Claude's changed",
  flags: {},
  run() {
    throw new Error("Not built yet");
  },
};
