// Which hooks an install registers: those of the last one, as the flags change them.
import type { HookName } from "../../hooks/manifest.ts";
import { defaultHooks } from "../core/handlers.ts";
import type { Manifest } from "../core/hook.ts";
import { isOlder, type OwnHandler, versionOfEntries } from "./own_handlers.ts";

export interface HookFlags {
  readonly added: readonly string[];
  readonly dropped: readonly string[];
  readonly checkOnly: boolean;
}

/** The hooks that came after some entries were written. Nobody chose to leave these out. */
export function hooksNewerThan(installed: readonly OwnHandler[], manifest: Manifest): HookName[] {
  const version = versionOfEntries(installed);
  const newer = manifest.hooks.filter(({ since, optional }) => since && !optional && isOlder(version, since));
  return newer.map(({ name }) => name).filter((name) => !installed.some(({ hooks }) => hooks.includes(name)));
}

/** The hooks to register, in the manifest's order. Throws where the flags make no sense. */
export function chooseHooks(
  { added, dropped, checkOnly }: HookFlags,
  { manifest, installed }: { manifest: Manifest; installed: readonly OwnHandler[] },
): HookName[] {
  const names: string[] = manifest.hooks.map(({ name }) => name);
  const unknown = [...added, ...dropped].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Error(`Unknown hook "${unknown}". Expected one of: ${names.join(", ")}`);
  }

  const earlier = installed.length === 0
    ? defaultHooks(manifest)
    : [...installed.flatMap(({ hooks }) => hooks), ...hooksNewerThan(installed, manifest)];
  const wanted = new Set<string>([...earlier, ...added]);
  if (checkOnly) {
    wanted.add("ruff-check");
    for (const { name } of manifest.hooks.filter(({ rewrites }) => rewrites)) {
      if (added.includes(name)) throw new Error(`${name} rewrites files, which --check-only rules out`);
      wanted.delete(name);
    }
  }
  // Each of the two ruff hooks takes the other's place.
  if (added.includes("ruff-check") && !added.includes("ruff-fix-report")) wanted.delete("ruff-fix-report");
  if (added.includes("ruff-fix-report") && !added.includes("ruff-check")) wanted.delete("ruff-check");
  return manifest.hooks.map(({ name }) => name).filter((name) => wanted.has(name) && !dropped.includes(name));
}
