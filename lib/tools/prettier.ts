import { parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { callPackage } from "./invoke.ts";
import { dependsOn, hasFile, nearest, nodePackage, packageJson } from "./locate.ts";
import { preCommitRuns } from "./pre_commit.ts";
import type { Source, Tool } from "./tool.ts";

const LANGUAGES =
  /\.([cm]?[jt]sx?|json[c5]?|css|scss|less|html|vue|svelte|astro|mdx?|ya?ml|graphql|gql|hbs)$/;
const CONFIGS = [
  ...words(".json .json5 .yaml .yml .toml").concat("").map((ending) => `.prettierrc${ending}`),
  ...words("js cjs mjs ts cts mts").flatMap((type) => [`.prettierrc.${type}`, `prettier.config.${type}`]),
];

// The command line reads ignore files only in its working directory. This honours every one above the file.
const SCRIPT = `async (prettier) => {
  const { dirname, join } = require("path");
  const { existsSync } = require("fs");
  const ignored = async (path, folder) =>
    existsSync(join(folder, ".prettierignore")) &&
      (await prettier.getFileInfo(path, { ignorePath: join(folder, ".prettierignore") })).ignored ||
    dirname(folder) !== folder && !existsSync(join(folder, ".git")) && ignored(path, dirname(folder));
  return async ({ path, text, options }) => {
    if (await ignored(path, dirname(path))) return text;
    const config = { ...await prettier.resolveConfig(path, { editorconfig: true }), ...options };
    if (options.template && !config.parser) return text;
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
    return folder
      ? { folder, program: locate(parentOf(path)), configured: true, preCommit: "prettier" }
      : undefined;
  },

  format(sources, use) {
    const given = sources.map((source) => ({
      ...source,
      options: { ...optionsIn(use.flags), template: isTemplate(source) },
    }));
    return callPackage(given, { use, tool: "prettier", script: SCRIPT });
  },
};

/** Command-line flags as options: `--no-semi` is `semi: false`, and `--tab-width=4` is `tabWidth: 4`. */
function optionsIn(flags: readonly string[] = []): Record<string, unknown> {
  const settings = flags.join("\n").matchAll(/^--(no-)?([\w-]+)(?:[=\n](?!-)(.+))?/gm);
  return Object.fromEntries([...settings].map(([, negated, name, value]) => [
    name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    value === undefined ? !negated : Number(value) || value,
  ]));
}

/** Prettier takes a Helm, Jinja or Go template for plain YAML or HTML, and breaks its tags. */
function isTemplate({ path, text }: Source): boolean {
  if (path.endsWith(".html")) return /\{%|<%|\{\{[-#]|\{\{ *(\.|end\b)/.test(text);
  return /\.ya?ml$/.test(path) && /^[^"'#\n]*((?<!\$)\{\{|\{%)/m.test(text);
}
