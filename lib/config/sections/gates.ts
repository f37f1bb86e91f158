import * as z from "zod/mini";
import { DEFAULTS } from "../defaults.ts";
import { ARGUMENT_LIST, command, commands, files, seconds, section, setting } from "./parts.ts";

export const GATE_SECTIONS = {
  "commit-gate": section({
    ...files,
    test: setting(
      z.union([command, z.literal("related")], `${ARGUMENT_LIST}, or "related"`),
      'The test command, or `"related"` for only the tests related to the commit.',
    ),
    checks: setting(commands, "More commands that must succeed, such as mypy or tsc."),
    timeoutSeconds: setting(seconds(1200), `For tests and checks. The default is ${DEFAULTS.commitSeconds}.`),
    requireTests: setting(z.boolean(), "Refuse a commit for which no test runs."),
  }),
  "stop-gate": section({
    ...files,
    test: setting(
      z.union([command, z.enum(["related", "full"])], `${ARGUMENT_LIST}, "related" or "full"`),
      '`"related"` (the default), `"full"` for the whole suite, or the test command.',
    ),
    checks: setting(commands, "More commands that must succeed, such as mypy or tsc."),
    timeoutSeconds: setting(seconds(1200), `For tests and checks. The default is ${DEFAULTS.stopSeconds}.`),
  }),
};
