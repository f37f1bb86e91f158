import * as z from "zod/mini";
import { files, regularExpression, section, setting, text, texts } from "./parts.ts";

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

export const GUARD_SECTIONS = {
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
};
