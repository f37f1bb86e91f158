import { extname } from "@std/path/posix";
import type { Configs } from "../config/config.ts";
import { projectFiles } from "../project/files.ts";
import type { Project } from "../project/project.ts";
import { parentOf, shown } from "../system/paths.ts";
import { run } from "../system/process.ts";
import { packageJson } from "./locate.ts";
import type { ResolvedTool } from "./tool.ts";
import { toolsetOf } from "./toolset.ts";

/** A tool, and the files of the project that it serves. */
export interface Service {
  readonly use: ResolvedTool;
  readonly version?: string;
  readonly extensions: readonly string[];
}

/** Which tools serve which of a project's files. */
export async function survey(scope: { project: Project; configs: Configs }): Promise<Service[]> {
  const { root } = scope.project;
  const samples = new Map(
    (await projectFiles(root)).map((path) => [`${parentOf(path)}/*${extname(path)}`, path]),
  );
  // Ruff is worth naming even before the first Python file.
  const paths = [
    ...samples.values(),
    ...[...samples.keys()].some((key) => key.endsWith(".py")) ? [] : [`${root}/x.py`],
  ];
  const found = new Map<string, { use: ResolvedTool; extensions: Set<string> }>();
  for (const path of paths) {
    const { linters, formatter } = await toolsetOf(path, scope);
    for (const use of linters.concat(formatter ?? [])) {
      const key = [use.tool.name, use.folder, use.program].join("\0");
      found.set(key, {
        use,
        extensions: (found.get(key)?.extensions ?? new Set<string>()).add(extname(path)),
      });
    }
  }
  return await Promise.all([...found.values()].map(async ({ use, extensions }) => {
    return { use, version: await versionOf(use), extensions: [...extensions].sort() };
  }));
}

async function versionOf({ tool, program }: ResolvedTool): Promise<string | undefined> {
  // A formatter from config is not run just to ask it.
  if (!program || !(tool.lint ?? tool.formatCommand)) return undefined;
  const printed = async () => (await run([program, "--version"]).catch(() => undefined))?.stdout;
  return packageJson(program).version ?? /\d+\.\d+\.\w+/.exec(await printed() ?? "")?.[0];
}

/** A service in one line. */
export function describeService({ use, version, extensions }: Service, root: string): string {
  const files = `${extensions.join(" ")} files${use.folder === root ? "" : ` in ${shown(use.folder, root)}`}`;
  if (!use.program) return `${use.tool.name}: not found, so ${files} are not checked with it`;
  return `${[use.tool.name, version].filter(Boolean).join(" ")} (${shown(use.program, root)}) for ${files}`;
}
