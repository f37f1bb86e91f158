import * as z from "zod/mini";
import { attempt } from "../system/unavailable.ts";
import { DEFAULTS } from "./defaults.ts";

/** What each setting means, for the JSON Schema and the manual. */
export const DESCRIPTIONS = new Map<z.ZodMiniType, string>();

function setting<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  const optional = z.optional(schema);
  DESCRIPTIONS.set(optional, description);
  return optional;
}

function section<T extends z.core.$ZodLooseShape>(shape: T) {
  return z.optional(
    z.strictObject({ enabled: setting(z.boolean(), "`false` switches the hook off."), ...shape }),
  );
}

const text = z.string().check(z.minLength(1, "text that is not empty"));
const texts = z.array(text, 'a list, such as ["src/**"]');
const ARGUMENT_LIST = 'an argument list, such as ["pytest", "-q"]';
const command = z.array(z.string(), ARGUMENT_LIST).check(z.minLength(1, ARGUMENT_LIST));
const commands = z.array(command, 'a list of argument lists, such as [["mypy", "."]]');
const regularExpression = z.string()
  .check(z.refine((source) => attempt(() => new RegExp(source)), "a valid regular expression"));

function seconds(most: number) {
  const expected = `a number of seconds above 0 and up to ${most}`;
  return z.number(expected).check(z.gt(0, expected), z.lte(most, expected));
}

const files = {
  include: setting(texts, "Only files that match one of these globs."),
  exclude: setting(texts, "No file that matches one of these globs."),
};

const rules = setting(z.record(z.string(), z.enum(["deny", "ask", "off"])), "Verdicts by rule id.");
const protectedPaths = setting(texts, "Globs of paths that must not be changed or deleted.");

const ownRule = z.strictObject({
  id: setting(text, "The name shown in refusals and in the log."),
  program: setting(text, "The program's name."),
  args: setting(texts, "Arguments that must all be present. Flags match in any order, combined or apart."),
  pattern: setting(regularExpression, "A regular expression, matched against each parsed command."),
  message: text,
  verdict: setting(z.enum(["deny", "ask"]), 'The default is `"deny"`.'),
}).check(z.refine((rule) => rule.program ?? rule.pattern, 'a rule with "program" or "pattern"'));

/** A config file. */
export const CONFIG = z.strictObject({
  $schema: z.optional(z.string()),
  "bash-guard": section({
    rules,
    exempt: setting(
      texts,
      "Commands that pass whatever the rules say. `*` stands for part of a word, or alone for any words.",
    ),
    protected: protectedPaths,
    disposable: setting(texts, "Globs of paths that may be deleted or overwritten freely."),
    custom: setting(z.array(ownRule), "Rules of your own."),
  }),
  "file-guard": section({ rules, protected: protectedPaths, ...files }),
  "ruff-check": section(files),
  "ruff-fix-report": section(files),
  format: section({
    ...files,
    formatters: setting(
      z.array(z.strictObject({ include: texts, command })),
      "Formatters that read stdin and write stdout. `{file}` in an argument is the file's path.",
    ),
  }),
  "related-tests": section({
    ...files,
    timeoutSeconds: setting(seconds(100), `The time budget. The default is ${DEFAULTS.relatedSeconds}.`),
  }),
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
  notify: section({
    minSeconds: setting(
      z.number().check(z.gte(0, "a number of seconds, 0 or more")),
      `Shorter turns end without an alert. The default is ${DEFAULTS.notifyAfterSeconds}.`,
    ),
    route: setting(z.enum(["auto", "terminal", "desktop", "bell"]), 'The default is `"auto"`.'),
    command: setting(
      command,
      "Sends the alert instead. The title and the body are added as two arguments. It has 3 s.",
    ),
  }),
  "repo-context": section({ commands: setting(commands, "Commands whose output is added. Each has 2 s.") }),
  cleanup: section({ commands: setting(commands, "Commands to run when a conversation ends.") }),
});

export type Config = z.infer<typeof CONFIG>;
