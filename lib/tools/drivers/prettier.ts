import * as z from "zod/mini";
import { nodePackage } from "../locate.ts";
import { isTemplate } from "../templates.ts";
import type { Driver, ToolFlag } from "../tool.ts";
import { flagValues } from "./invocation.ts";
import { callPackage } from "./node_api.ts";

// The command line reads ignore files only in its working directory. This honours every one above the file.
const SCRIPT =
  `async (prettier, { flags: { config, editorconfig = true, ...flags }, ignorePaths, plugins }) => {
  const { dirname, join } = require("path");
  const { existsSync } = require("fs");
  const ignoredBy = async (path, ignorePath) =>
    existsSync(ignorePath) && (await prettier.getFileInfo(path, { ignorePath })).ignored;
  const ignoredFrom = async (path, folder) =>
    await ignoredBy(path, join(folder, ".prettierignore")) ||
    dirname(folder) !== folder && !existsSync(join(folder, ".git")) && ignoredFrom(path, dirname(folder));
  return async ({ path, text, template }) => {
    for (const ignorePath of ignorePaths) if (await ignoredBy(path, ignorePath)) return text;
    if (await ignoredFrom(path, dirname(path))) return text;
    const own = config === false ? {} : await prettier.resolveConfig(path, { config, editorconfig });
    const options = { ...own, ...flags, filepath: path };
    if (plugins.length > 0) options.plugins = plugins;
    if (template && !options.parser) return text;
    // prettier-plugin-organize-imports would delete an import whose use comes with the next edit.
    options.organizeImportsSkipDestructiveCodeActions = true;
    try {
      return await prettier.format(text, options);
    } catch (error) {
      if (error.loc) return { syntax: error.message.split("\\n")[0], ...(error.loc.start ?? error.loc) };
      if (/No parser could be inferred/.test(error.message)) return text;
      throw error;
    }
  };
}`;

export const prettier: Driver = {
  locate: nodePackage("prettier"),

  format(sources, tool) {
    const number = z.optional(z.number());
    const answer = z.union([z.string(), z.object({ syntax: z.string(), line: number, column: number })]);
    const settings = {
      flags: Object.fromEntries(
        tool.flags.filter(({ name }) => !/^(plugin|ignore-path)$/.test(name)).map(asOption),
      ),
      ignorePaths: flagValues(tool, "ignore-path"),
      plugins: flagValues(tool, "plugin"),
    };
    const given = sources.map((source) => ({ ...source, template: isTemplate(source) }));
    return callPackage(given, { tool, script: SCRIPT, settings, answer });
  },
};

/** `--no-semi` is `semi: false`, and `--tab-width=4` is `tabWidth: 4`. */
function asOption({ name, value }: ToolFlag): [string, unknown] {
  const key = name.replace(/^no-/, "").replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  if (value === undefined) return [key, !name.startsWith("no-")];
  return [key, /^(\d+|true|false)$/.test(value) ? JSON.parse(value) : value];
}
