// What the earlier parts of a command have done to the disk, so that later parts are read against it.
import { escaped, expandGlob, hasWildcard } from "../shell/globs.ts";
import { isKnown, UNKNOWN } from "../shell/markers.ts";
import { lstat, stat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { absolute, ancestry, below } from "../system/paths.ts";
import type { Disk, Effect, OnFile } from "./effect.ts";

/** Forgetting a source only makes an edit look like a replacement, which is judged more strictly. */
const MAX_SOURCES = 100;

export interface Ledger extends Disk {
  /** Notes an effect, and returns it as it stands after what came before. */
  record(effect: Effect): Effect[];
  asFile(text: string): string;
}

export function createLedger(): Ledger {
  const files = new Map<string, { text?: string; from: readonly string[] }>();
  /** What the command makes that is not there now. `whole` is false for a folder made only on the way to another. */
  const made = new Map<string, { kind: "folder" | "file"; whole: boolean }>();
  const repositories = new Set<string>();
  const deleted = new Set<string>();
  const movedFrom = new Map<string, string>();
  const movedAway = new Set<string>();
  /** For each path, the places at or below it that something was moved to. */
  const movedBelow = new Map<string, Set<string>>();
  const links = new Map<string, string>();

  const isGone = (path: string) => deleted.size > 0 && ancestry(path).some((folder) => deleted.has(folder));
  const isFresh = (path: string) =>
    made.size > 0 && (made.has(path) || ancestry(path).some((folder) => made.get(folder)?.whole)) &&
    !lstat(path);

  function kindOf(path: string): "folder" | "file" | undefined {
    if (made.has(path) || isGone(path)) return made.get(path)?.kind;
    const info = isKnown(path) ? stat(path) : undefined;
    return info && (info.isDirectory ? "folder" : "file");
  }

  function make(path: string, kind: "folder" | "file"): void {
    if (!isKnown(path) || kindOf(path)) return;
    made.set(path, { kind, whole: true });
    for (const folder of kind === "folder" ? ancestry(path).slice(1, -1) : []) {
      if (kindOf(folder)) break;
      made.set(folder, { kind, whole: false });
    }
  }

  function record(effect: Effect): Effect[] {
    if ("cwd" in effect && "pathspecs" in effect) {
      const fresh = ancestry(effect.cwd).some((folder) => repositories.has(folder));
      const moved = effect.kind === "drop-worktree" ? movedHere(absolute(effect.cwd, effect.name)) : [];
      return [{ ...effect, fresh }, ...moved];
    }
    if (!("path" in effect)) return [effect];
    const onLink = effect.kind === "link" || effect.kind === "move" ||
      (effect.kind === "delete" && !effect.through);
    const link = links.size > 0 &&
      ancestry(effect.path).slice(onLink ? 1 : 0).find((folder) => links.has(folder));
    const path = link ? absolute(links.get(link)!, below(link, effect.path)!) : effect.path;
    return note({ ...effect, path, fresh: isFresh(path) });
  }

  function note(effect: OnFile): OnFile[] {
    const { path } = effect;
    switch (effect.kind) {
      case "link":
        links.set(path, effect.target);
        make(path, kindOf(effect.target) ?? "file");
        break;
      case "create":
        if (effect.what !== "folder" && !lstat(`${path}/.git`)) repositories.add(path);
        make(path, "folder");
        break;
      case "move": {
        const overwritten = movedHere(effect.to);
        movedFrom.set(effect.to, movedFrom.get(path) ?? path);
        movedAway.add(path);
        for (const folder of ancestry(effect.to)) {
          movedBelow.set(folder, (movedBelow.get(folder) ?? new Set<string>()).add(effect.to));
        }
        return [effect, ...overwritten, ...effect.to === "/dev/null" ? movedHere(effect.to) : []];
      }
      case "delete":
        if (isKnown(path)) deleted.add(path);
        made.delete(path);
        return [effect, ...movedHere(path)];
      case "write": {
        const from = (effect.from ?? []).flatMap((source) => [source, ...files.get(source)?.from ?? []]);
        const old = effect.how === "append"
          ? files.get(path)?.text ?? (kindOf(path) ? `${UNKNOWN}\n` : "")
          : "";
        files.set(path, {
          text: effect.text === undefined ? undefined : old + effect.text,
          from: [...new Set(from)].slice(0, MAX_SOURCES),
        });
        make(path, "file");
        // `sed … file > tmp && mv tmp file` edits the file, and a file that was moved away leaves nothing to lose.
        const keeps = from.includes(path) || movedAway.has(path);
        if (effect.how === "replace" && keeps) return [{ ...effect, how: "edit" }];
      }
    }
    return [effect];
  }

  /** Destroying what was just moved destroys what it was before. A glob there had nothing to match yet. */
  function movedHere(path: string): OnFile[] {
    if (movedFrom.size === 0) return [];
    const matched = hasWildcard(path) ? [...movedFrom.keys()].filter(glob(path)) : [];
    const whole = [...movedBelow.get(path) ?? [], ...matched].map((to) => movedFrom.get(to)!);
    const parts = ancestry(path).slice(1).flatMap((to) => {
      const from = movedFrom.get(to);
      if (from === undefined) return [];
      return expandGlob(`${escaped(from)}/${below(to, path)}`, { cwd: "/", hidden: false }) ?? [from];
    });
    const sources = [...whole, ...parts];
    return sources.filter(lstat).map((path) => ({ kind: "delete", path, recursive: true }));
  }

  return {
    kindOf,
    record,
    written: (path) => files.get(path)?.text,
    asFile(text) {
      const path = `/dev/fd/${files.size + 100}`;
      files.set(path, { text, from: [] });
      return path;
    },
  };
}
