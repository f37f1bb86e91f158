import { type Configs, sectionOf } from "../config/config.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import type { Project } from "../project/project.ts";
import { memoized } from "../system/memoized.ts";
import { black } from "./black.ts";
import { customFormatter } from "./custom.ts";
import { preCommitFlags } from "./pre_commit.ts";
import { ruff } from "./ruff.ts";
import type { Tool, Use } from "./tool.ts";

const PYTHON_TOOLS: readonly Tool[] = [ruff, black];

// A Python edit does not pay for loading these.
const webTools = memoized(async (_: void) => (await import("./web.ts")).WEB_TOOLS);

/** The tools that serve one file. */
export interface Toolset {
  readonly linters: readonly Use[];
  readonly formatter?: Use;
}

const customTool = memoized(customFormatter);

/** Chooses a file's tools from the project's config files. A formatter in Tenter's config beats a detected one. */
export async function toolsetOf(
  path: string,
  scope: { configs: Configs; project: Project },
): Promise<Toolset> {
  const uses: Use[] = [];
  for (const tool of /\.(py|pyi|ipynb)$/.test(path) ? PYTHON_TOOLS : await webTools()) {
    const use = tool.use(path);
    const flags = use?.preCommit ? await preCommitFlags(path, use.preCommit) : [];
    if (use && flags) uses.push({ ...use, tool, flags: [...use.flags ?? [], ...flags] });
  }
  const linters = uses.filter(({ tool }) => tool.lint);
  const root = globRoot(path, scope);
  for (const { include, command } of sectionOf(scope.configs, "format").formatters ?? []) {
    if (!isSelected(path, { include, root })) continue;
    return {
      linters,
      formatter: { tool: customTool(command), folder: root, program: command[0], configured: true },
    };
  }
  return {
    linters,
    formatter: uses.find((use) => use.tool.format && (use.tool.formats?.(path, use) ?? true)),
  };
}

/** The part of a toolset that `keep` accepts. */
export function only({ linters, formatter }: Toolset, keep: (use: Use) => boolean): Toolset {
  return { linters: linters.filter(keep), formatter: formatter && keep(formatter) ? formatter : undefined };
}

/** Whether a toolset has nothing in it. */
export function isEmpty({ linters, formatter }: Toolset): boolean {
  return linters.length === 0 && !formatter;
}
