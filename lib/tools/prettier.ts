import * as z from "zod/mini";
import { parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { callPackage } from "./invoke.ts";
import { dependsOn, hasFile, nearest, nodePackage, packageJson, preCommitRuns } from "./locate.ts";
import type { Tool } from "./tool.ts";

const LANGUAGES =
  /\.([cm]?[jt]sx?|json[c5]?|css|scss|less|html|vue|svelte|astro|mdx?|ya?ml|graphql|gql|hbs)$/;
const CONFIGS = [
  ...words(".json .json5 .yaml .yml .toml").concat("").map((ending) => `.prettierrc${ending}`),
  ...words("js cjs mjs ts cts mts").flatMap((
    ending,
  ) => [`.prettierrc.${ending}`, `prettier.config.${ending}`]),
];

// The command line reads ignore files only in its working directory. This honours every one above the file.
const SCRIPT = `async (prettier) => {
  const { dirname, join } = require("path");
  const { existsSync } = require("fs");
  const ignored = async (path, folder) =>
    existsSync(join(folder, ".prettierignore")) &&
      (await prettier.getFileInfo(path, { ignorePath: join(folder, ".prettierignore") })).ignored ||
    dirname(folder) !== folder && !existsSync(join(folder, ".git")) && ignored(path, dirname(folder));
  return async ({ path, text }) => {
    if (await ignored(path, dirname(path))) return text;
    const config = await prettier.resolveConfig(path, { editorconfig: true });
    try {
      return await prettier.format(text, { ...config, filepath: path });
    } catch (error) {
      if (error.loc) return { syntax: error.message.split("\\n")[0], ...(error.loc.start ?? error.loc) };
      if (/No parser could be inferred/.test(error.message)) return text;
      throw error;
    }
  };
}`;

const locate = nodePackage("prettier");

export const prettier: Tool = {
  name: "prettier",
  slowToStart: true,
  formatCommand: ["--write"],

  use(path) {
    const named = (folder: string) =>
      hasFile(folder, CONFIGS) || packageJson(folder).prettier !== undefined ||
      dependsOn(folder, "prettier") ||
      preCommitRuns(folder, "prettier");
    const folder = LANGUAGES.test(path) && nearest(path, named);
    return folder ? { folder, program: locate(parentOf(path)), configured: true } : undefined;
  },

  format(sources, use) {
    const error = z.object({
      syntax: z.string(),
      line: z.optional(z.number()),
      column: z.optional(z.number()),
    });
    return callPackage(sources, { use, script: SCRIPT, answer: z.union([z.string(), error]) });
  },
};
