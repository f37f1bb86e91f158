// What kind of place a path is, from its name alone.
import { basename } from "@std/path/posix";
import { type Project, treeOf } from "../project/project.ts";
import { isKnown, readable, REMOTE } from "../shell/markers.ts";
import { lstat, realPath } from "../system/files.ts";
import { homeFolder, temporaryFolders } from "../system/folders.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, below, contains, parentOf, shown } from "../system/paths.ts";

export type Place =
  | "root"
  | "home"
  | "project-root"
  | "git-dir"
  | "project"
  | "temporary"
  | "device"
  | "system"
  | "outside";

const SYSTEM =
  /^(\/private)?\/(bin|sbin|boot|etc|lib\w*|usr|var|opt|srv|sys|proc|run|snap|nix|system|library|applications)(\/|$)|^\w:\/(windows|program files[^/]*|programdata)(\/|$)/i;

/** The top of the file system, and the folders that hold a whole system or every user's files. */
const ROOT = /^(\w:)?\/([^/]*|(usr|var)\/(local|lib|bin|share)|(home|users|mnt|media|volumes)\/[^/]+)$/i;

const PERSONAL =
  /^(documents|desktop|downloads|pictures|music|movies|videos|library|\.ssh|\.gnupg|\.config|\.local)$/i;

const USER_CACHE =
  /^(\.cache|library\/caches|\.npm|\.gradle\/caches|library\/developer\/xcode\/deriveddata)\/.|^\.npm$/i;

const surroundings = memoized((_: void) => ({ home: realPath(homeFolder()), temporary: temporaryFolders() }));

const real = memoized((path: string): string => {
  const parent = parentOf(path);
  return lstat(path) || parent === path ? realPath(path) : absolute(real(parent), basename(path));
});

/** A path with its links resolved. Deleting acts on a link itself, so `follow` can leave the last part alone. */
export function resolved(path: string, { follow = true } = {}): string {
  if (!isKnown(path) || path.startsWith(REMOTE) || path.startsWith("/dev/")) return path;
  return follow ? real(path) : absolute(real(parentOf(path)), basename(path));
}

/** A path for a refusal. */
export function named(path: string, cwd: string): string {
  return readable(shown(path, cwd));
}

/** The place of a resolved path. */
export function placeOf(path: string, project: Project): Place {
  const remote = below(REMOTE, path);
  if (remote !== undefined) return remotePlace(`/${remote}`);
  const { home, temporary } = surroundings();
  if (parentOf(path) === path) return "root";
  if (contains(path, home)) return "home";
  if (project.trees.some((tree) => contains(path, tree) && (path === tree || !treeOf(project, path)))) {
    return "project-root";
  }

  // The innermost wins: a project or a home under /tmp is not temporary, and a temporary folder in the home is.
  const tree = treeOf(project, path);
  const inHome = below(home, path);
  const owner = tree ?? (inHome === undefined ? "" : home);
  const scratch = temporary.find((folder) => contains(folder, path) && folder.length > owner.length);
  if (scratch) return scratch === path ? "system" : "temporary";
  if (tree) {
    return /(^|\/)\.git(\/|$)/.test(below(tree, path)!) && !/node_modules\//.test(path)
      ? "git-dir"
      : "project";
  }
  if (inHome !== undefined) {
    return PERSONAL.test(inHome) ? "home" : USER_CACHE.test(inHome) ? "temporary" : "outside";
  }
  return machinePlace(path);
}

function remotePlace(path: string): Place {
  if (/^(\/var)?\/tmp\/./.test(path)) return "temporary";
  return /^\/~(\/\*)?$/.test(path) ? "home" : path.startsWith("/~/") ? "outside" : machinePlace(path);
}

function machinePlace(path: string): Place {
  if (path.startsWith("/dev/")) return "device";
  const wellKnown = SYSTEM.test(path) ||
    /^(\w:)?\/(\*?$|(home|users|root|mnt|media|volumes|dev|tmp)\b)/i.test(path);
  return ROOT.test(path) && wellKnown ? "root" : SYSTEM.test(path) ? "system" : "outside";
}
