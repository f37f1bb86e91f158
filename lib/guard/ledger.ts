// What the earlier parts of a command have done to the disk, so that later parts are read against it.
import { isKnown, UNKNOWN } from "../shell/markers.ts";
import { lstat, stat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { absolute, ancestry, below, contains, parentOf } from "../system/paths.ts";
import { words } from "../system/text.ts";
import type { Disk, Effect } from "./effect.ts";
import { matchesOf, namesIn, selectionIn, takesAll } from "./selection.ts";

/** A search is worth making for a read or an edit only if it looks for a name like these. */
const SENSITIVE_NAMES = words(`
  .env .env.local .env.production id_rsa id_ed25519 private.pem server.key credentials credentials.json .netrc tenter.jsonc`);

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
    for (
      let folder = parentOf(path);
      kind === "folder" && !kindOf(folder) && folder !== parentOf(folder);
      folder = parentOf(folder)
    ) {
      made.set(folder, { kind, whole: false });
    }
  }

  function record(effect: Effect): Effect[] {
    if ("cwd" in effect && "pathspecs" in effect) {
      return [{ ...effect, fresh: ancestry(effect.cwd).some((folder) => repositories.has(folder)) }];
    }
    if (!("path" in effect)) return [effect];
    if (selectionIn(effect.path)) return searched(effect);
    const onLink = effect.kind === "link" || effect.kind === "move" ||
      (effect.kind === "delete" && !effect.through);
    const link = links.size > 0 &&
      ancestry(effect.path).slice(onLink ? 1 : 0).find((folder) => links.has(folder));
    const path = link ? absolute(links.get(link)!, below(link, effect.path)!) : effect.path;
    const noted = { ...effect, path, fresh: effect.kind !== "read" && isFresh(path) };
    switch (noted.kind) {
      case "link":
        links.set(path, noted.target);
        make(path, kindOf(noted.target) ?? "file");
        break;
      case "create":
        if (noted.what !== "folder" && !lstat(`${path}/.git`)) repositories.add(path);
        make(path, "folder");
        break;
      case "move":
        movedFrom.set(noted.to, movedFrom.get(path) ?? path);
        break;
      case "delete": {
        if (isKnown(path)) deleted.add(path);
        made.delete(path);
        // Deleting what was just moved deletes what it was before.
        const earlier = [...movedFrom].flatMap(([to, from]) =>
          contains(path, to) ? from : contains(to, path) ? absolute(from, below(to, path)!) : []
        );
        return [
          noted,
          ...earlier.filter((from) => lstat(from)).map((from) => ({ ...noted, path: from, fresh: false })),
        ];
      }
      case "write": {
        const from = (noted.from ?? []).flatMap((source) => [source, ...files.get(source)?.from ?? []]).slice(
          0,
          100,
        );
        const old = noted.how === "append"
          ? files.get(path)?.text ?? (kindOf(path) ? `${UNKNOWN}\n` : "")
          : "";
        files.set(path, { text: noted.text === undefined ? undefined : old + noted.text, from });
        const movedAway = [...movedFrom.values()].includes(path);
        make(path, "file");
        // `sed … file > tmp && mv tmp file` edits the file, and a file that was moved away leaves nothing to lose.
        if (noted.how === "replace" && (from.includes(path) || movedAway)) return [{ ...noted, how: "edit" }];
      }
    }
    return [noted];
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

/** An effect on whatever `find` matches. */
function searched(effect: Effect & { path: string }): Effect[] {
  const { selection, suffix } = selectionIn(effect.path)!;
  const { root } = selection;
  const destroys = effect.kind === "delete" ||
    (effect.kind === "write" && /^(empty|replace)$/.test(effect.how));
  if (effect.kind === "permissions") return [{ ...effect, path: root, recursive: true }];
  if (destroys && takesAll(selection) && !suffix) return [{ kind: "delete", path: root, recursive: true }];
  if (destroys) {
    return [{
      ...effect,
      path: `${root.replace(/\/$/, "")}/${UNKNOWN}`,
      select: () => matchesOf(effect.path),
    }];
  }
  const named = SENSITIVE_NAMES.filter((name) =>
    namesIn(selection).some((pattern) => glob(pattern)(name) && !pattern.endsWith("*.json"))
  );
  // With no name to go by, only the folder itself can show that it holds secrets.
  if (named.length === 0) return effect.kind === "read" ? [{ ...effect, path: root }] : [];
  return (matchesOf(effect.path) ?? [`${root}/${named[0]}`]).map((path) => ({ ...effect, path }));
}
