import { type Configs, sectionOf } from "../config/config.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import type { Project } from "../project/project.ts";
import { memoized } from "../system/memoized.ts";
import { biome } from "./biome.ts";
import { black } from "./black.ts";
import { customFormatter } from "./custom.ts";
import { eslint } from "./eslint.ts";
import { preCommitFlags } from "./pre_commit.ts";
import { prettier } from "./prettier.ts";
import { isFormatted, lint } from "./requests.ts";
import { ruff } from "./ruff.ts";
import type { ResolvedTool, Source, Tool } from "./tool.ts";

/** Where two could format a file, the earlier one does. */
const TOOLS: readonly Tool[] = [ruff, black, biome, prettier, eslint];

/** The tools that serve one file. */
export interface Toolset {
  readonly linters: readonly ResolvedTool[];
  readonly formatter?: ResolvedTool;
}

const customTool = memoized(customFormatter);

/** Chooses a file's tools from the project's config files. A formatter in Tenter's config beats a detected one. */
export async function toolsetOf(
  path: string,
  scope: { configs: Configs; project: Project },
): Promise<Toolset> {
  const uses: ResolvedTool[] = [];
  for (const tool of TOOLS) {
    const use = await tool.use(path);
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
  return { linters, formatter: uses.find(({ tool, lintsOnly }) => tool.format && !lintsOnly) };
}

/** The part of a toolset that `keep` accepts. */
export function only({ linters, formatter }: Toolset, keep: (use: ResolvedTool) => boolean): Toolset {
  return { linters: linters.filter(keep), formatter: formatter && keep(formatter) ? formatter : undefined };
}

/** Whether a toolset has nothing in it. */
export function isEmpty({ linters, formatter }: Toolset): boolean {
  return linters.length === 0 && !formatter;
}

/**
 * Whether a text is quickly known to have no finding and no drift, so that what it was before does not matter.
 * A tool that is slow to start is not asked: it had better get the earlier text in the same breath.
 */
export async function isFlawless(source: Source, { linters, formatter }: Toolset): Promise<boolean> {
  if (linters.concat(formatter ?? []).some(({ tool }) => tool.slowToStart)) return false;
  // Linting takes longer, and so starts first. The first flaw settles it.
  const demand = (holds: boolean) => holds || Promise.reject();
  return await Promise.all([
    ...linters.map((use) => lint(use, source).then((findings) => demand(findings.length === 0))),
    formatter && isFormatted(formatter, source).then(demand),
  ]).then(() => true, () => false);
}
