import { parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { callPackage } from "./invoke.ts";
import { hasFile, nearest, nodePackage, packageJson } from "./locate.ts";
import type { Tool } from "./tool.ts";

const LANGUAGES = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const CONFIGS = [
  ...words("js mjs cjs ts mts cts").map((ending) => `eslint.config.${ending}`),
  ...words(".js .cjs .json .yaml .yml").concat("").map((ending) => `.eslintrc${ending}`),
];

const SCRIPT = `async (api) => {
  const eslint = new (api.loadESLint ? await api.loadESLint() : api.ESLint)();
  return async ({ path, text }) => (await eslint.lintText(text, { filePath: path, warnIgnored: false }))[0]?.messages ?? [];
}`;

const locate = nodePackage("eslint");

export const eslint: Tool = {
  name: "eslint",
  slowToStart: true,

  use(path) {
    const named = (folder: string) =>
      hasFile(folder, CONFIGS) || packageJson(folder).eslintConfig !== undefined;
    const folder = LANGUAGES.test(path) && nearest(path, named);
    return folder ? { folder, program: locate(parentOf(path)), configured: true } : undefined;
  },

  async lint(sources, use) {
    const answers = await callPackage(sources, { use, tool: "eslint", script: SCRIPT });
    return answers.map((messages) =>
      // Sources always have LF endings, whatever their files have.
      messages.filter(({ ruleId, message }) => !ruleId?.endsWith("linebreak-style") && !message.includes("␍"))
        .map(({ ruleId, message, line, column, endLine, fatal }) => ({
          tool: "eslint",
          line: line ?? 1,
          column: column ?? 1,
          endLine: endLine ?? line ?? 1,
          code: ruleId ?? (fatal ? "syntax" : "eslint"),
          message,
          blocks: "commit" as const,
          kind: fatal ? "syntax" : undefined,
        }))
    );
  },
};
