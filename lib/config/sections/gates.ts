import * as z from "zod/mini";
import { DEFAULTS } from "../defaults.ts";
import { ARGUMENT_LIST, command, commands, files, seconds, section, setting } from "./parts.ts";

function gateSettings(defaultSeconds: number) {
  return {
    ...files,
    test: setting(
      z.union([command, z.enum(["related", "full", "off"])], `${ARGUMENT_LIST}, "related", "full" or "off"`),
      'The test command, `"related"`, `"full"` or `"off"`. By default a whole suite runs if it fits the budget.',
    ),
    checks: setting(commands, "More commands that must succeed."),
    types: setting(z.boolean(), "`false` runs no type checker."),
    baseline: setting(z.boolean(), "`false` counts every failing test and check, old ones too."),
    timeoutSeconds: setting(
      seconds(1200),
      `For type checkers, tests and checks together. The default is ${defaultSeconds}.`,
    ),
  };
}

export const GATE_SECTIONS = {
  "commit-gate": section({
    ...gateSettings(DEFAULTS.commitSeconds),
    requireTests: setting(z.boolean(), "Refuse a commit of code for which no test runs."),
  }),
  "stop-gate": section(gateSettings(DEFAULTS.stopSeconds)),
};
