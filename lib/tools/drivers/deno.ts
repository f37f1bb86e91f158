import { covered } from "../../system/glob.ts";
import { languageOf } from "../catalog/catalog.ts";
import { jsoncFile, textsOf, valueAt } from "../documents.ts";
import { foldersAbove, hasFile } from "../locate.ts";
import { isTemplate } from "../templates.ts";
import type { Driver, ResolvedTool } from "../tool.ts";
import { commandLine } from "./command_line.ts";
import { flagValues } from "./invocation.ts";

export const deno: Driver = {
  async resolve(path, tool) {
    if (tool.job === "lint" && !languageOf(path)) return undefined;
    const configs: { root: string; settings: unknown }[] = [];
    for (const root of foldersAbove(path)) {
      const name = tool.row.markers!.find((name) => hasFile(root, [name]));
      const config = name && await jsoncFile(`${root}/${name}`);
      if (name) configs.push({ root, settings: valueAt(config, tool.job === "lint" ? "lint" : "fmt") });
    }
    // Deno applies `exclude` to a file that is named, and forgets `include`.
    const globs = textsOf(valueAt(configs[0]?.settings, "include"))
      .map((glob) => `./${glob.replace(/^\.(\/|$)/, "") || "**"}`);
    if (globs.length > 0 && !covered(path, { globs, root: configs[0].root })) return undefined;
    if (tool.job === "format") return tool;
    return withoutDownloads(
      tool,
      configs.flatMap(({ settings }) => textsOf(valueAt(settings, "rules", "exclude"))),
    );
  },

  async format(sources, tool) {
    const formatted = await commandLine.format!(sources, tool);
    return sources.map((source, index) => (isTemplate(source) ? source.text : formatted[index]));
  },
};

/** For no-slow-types, deno fetches all that a package imports. The flag replaces the config's own list. */
function withoutDownloads(tool: ResolvedTool, excluded: readonly string[]): ResolvedTool {
  const rules = new Set(["no-slow-types", ...excluded, ...flagValues(tool, "rules-exclude")]);
  const others = tool.flags.filter(({ name }) => name !== "rules-exclude");
  return { ...tool, flags: [...others, { name: "rules-exclude", long: true, value: [...rules].join(",") }] };
}
