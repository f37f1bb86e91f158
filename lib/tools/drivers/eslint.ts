import { extname } from "@std/path/posix";
import * as z from "zod/mini";
import { absolute, below } from "../../system/paths.ts";
import { jsoncFile, valueAt } from "../documents.ts";
import { foldersAbove, namesIn, nodePackage } from "../locate.ts";
import type { Driver, Finding, ResolvedTool } from "../tool.ts";
import { blocksFor, flagValues } from "./invocation.ts";
import { callPackage } from "./node_api.ts";

const SCRIPT = `async (api, { config, ignorePatterns, ignorePath, rulePaths, flags, noEslintrc }) => {
  const legacy = /eslintrc|\\.(json|ya?ml)$/.test(config ?? "");
  const ESLint = api.loadESLint ? await api.loadESLint(config && { useFlatConfig: !legacy }) : api.ESLint;
  const options = ESLint.configType === "flat"
    ? { ...ignorePatterns.length > 0 && { ignorePatterns }, ...flags.length > 0 && { flags } }
    : { overrideConfig: { ignorePatterns }, ignorePath, rulePaths, useEslintrc: !noEslintrc };
  const eslint = new ESLint({ ...options, overrideConfigFile: config });
  return async ({ path, text }) =>
    (await eslint.lintText(text, { filePath: path, warnIgnored: false }))[0]?.messages ?? [];
}`;

export const eslint: Driver = {
  locate: nodePackage("eslint"),

  resolve(path, tool) {
    // Under an .eslintrc, `--ext` says which of a folder's files are linted. Under a flat config it only adds.
    const extensions = flagValues(tool, "ext").flatMap((list) => list.replaceAll(".", "").split(","));
    const isFlat = foldersAbove(path).some((folder) =>
      [...namesIn(folder)].some((name) => name.startsWith("eslint.config."))
    );
    return isFlat || extensions.length === 0 || extensions.includes(extname(path).slice(1))
      ? tool
      : undefined;
  },

  async lint(sources, tool) {
    const number = z.optional(z.nullable(z.number()));
    const answer = z.array(z.object({
      line: number,
      column: number,
      endLine: number,
      severity: z.number(),
      ruleId: z.nullable(z.string()),
      message: z.string(),
      fatal: z.optional(z.boolean()),
    }));
    const settings = {
      config: flagValues(tool, "c", "config").at(-1),
      ignorePath: flagValues(tool, "ignore-path").at(-1),
      ignorePatterns: flagValues(tool, "ignore-pattern"),
      rulePaths: flagValues(tool, "rulesdir"),
      flags: flagValues(tool, "flag"),
      noEslintrc: tool.flags.some(({ name }) => name === "no-eslintrc"),
    };
    const answers = await callPackage(sources, { tool, script: SCRIPT, settings, answer });
    return await Promise.all(answers.map((messages, index) => {
      // Sources always have LF endings, whatever their files have.
      const findings = messages
        .filter(({ ruleId, message }) => !ruleId?.endsWith("linebreak-style") && !message.includes("␍"))
        .map(({ ruleId, message, line, column, endLine, severity, fatal }): Finding => ({
          tool: "eslint",
          line: line ?? 1,
          column: column ?? 1,
          endLine: endLine ?? line ?? 1,
          code: ruleId ?? (fatal ? "syntax" : "eslint"),
          message,
          blocks: blocksFor(tool, { isWarning: severity < 2 }),
          kind: fatal ? "syntax" : undefined,
        }));
      return withoutSuppressed(findings, { tool, path: sources[index].path });
    }));
  },
};

/** Only eslint's command line reads eslint-suppressions.json, which allows a file so many findings of a rule. */
async function withoutSuppressed(
  findings: readonly Finding[],
  { tool, path }: { tool: ResolvedTool; path: string },
): Promise<Finding[]> {
  const [name = "eslint-suppressions.json"] = flagValues(tool, "suppressions-location");
  const allowed = valueAt(await jsoncFile(absolute(tool.folder, name)), below(tool.folder, path) ?? path);
  const byCode = Map.groupBy(findings, ({ code }) => code);
  // They stay in the list, so that one more is told from the old ones.
  return findings.map((finding) => {
    const isAllowed =
      byCode.get(finding.code)!.length <= Number(valueAt(allowed, finding.code, "count") ?? 0);
    return isAllowed ? { ...finding, blocks: "nothing" } : finding;
  });
}
