import { covered } from "../../system/glob.ts";
import { run } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { languageOf } from "../catalog/catalog.ts";
import { jsoncFile, textsOf, valueAt } from "../documents.ts";
import { foldersAbove, hasFile } from "../locate.ts";
import { isTemplate } from "../templates.ts";
import type { Driver, ResolvedTool } from "../tool.ts";
import { commandLine } from "./command_line.ts";
import { flagValues, programOf } from "./invocation.ts";

/** What one deno.json says about linting or formatting. */
interface JobConfig {
  readonly root: string;
  readonly settings: unknown;
}

export const deno: Driver = {
  async resolve(path, tool) {
    if (tool.job === "lint" && !languageOf(path)) return undefined;
    const configs = await configsAbove(path, tool);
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

  async lint(sources, tool) {
    const configs = await Promise.all(sources.map(({ path }) => configsAbove(path, tool)));
    for (const [config] of Map.groupBy(configs.flat(), ({ root }) => root).values()) {
      await assertPluginsAreCached(config, tool);
    }
    return await commandLine.lint!(sources, tool);
  },

  async format(sources, tool) {
    const formatted = await commandLine.format!(sources, tool);
    return sources.map((source, index) => (isTemplate(source) ? source.text : formatted[index]));
  },
};

/** The configs above a file, nearest first. */
async function configsAbove(path: string, { row, job }: ResolvedTool): Promise<JobConfig[]> {
  const configs: JobConfig[] = [];
  for (const root of foldersAbove(path)) {
    const name = row.markers!.find((name) => hasFile(root, [name]));
    const config = name && await jsoncFile(`${root}/${name}`);
    if (name) configs.push({ root, settings: valueAt(config, job === "lint" ? "lint" : "fmt") });
  }
  return configs;
}

/** `deno lint` fetches a plugin that it lacks, and has no flag against that. `deno run` has one. */
async function assertPluginsAreCached({ root, settings }: JobConfig, tool: ResolvedTool): Promise<void> {
  const plugins = textsOf(valueAt(settings, "plugins")).filter((name) => !name.startsWith("!"));
  if (plugins.length === 0) return;
  const isLocked = foldersAbove(`${root}/deno.lock`).some((folder) => hasFile(folder, ["deno.lock"]));
  const argv = [programOf(tool), "run", "--cached-only", isLocked ? "--frozen" : "--no-lock", "-"];
  const input = plugins.map((name) => `import ${JSON.stringify(name)};`).join("\n");
  const { stderr } = await run(argv, { cwd: root, input, env: tool.row.env });
  if (/--cached-only is specified|lockfile is out of date/.test(stderr)) {
    throw new Unavailable("A plugin of deno lint is not installed. Run deno lint once.", "setup");
  }
}

/** For no-slow-types, deno fetches all that a package imports. The flag replaces the config's own list. */
function withoutDownloads(tool: ResolvedTool, excluded: readonly string[]): ResolvedTool {
  const rules = new Set(["no-slow-types", ...excluded, ...flagValues(tool, "rules-exclude")]);
  const others = tool.flags.filter(({ name }) => name !== "rules-exclude");
  return { ...tool, flags: [...others, { name: "rules-exclude", long: true, value: [...rules].join(",") }] };
}
