// Short ways for a row to state its effects.
import { basename } from "@std/path/posix";
import { isKnown, UNKNOWN } from "../../shell/markers.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { checkTime } from "../../system/deadline.ts";
import { entriesOf } from "../../system/files.ts";
import { absolute } from "../../system/paths.ts";
import type { Control, Disk, Effect, EffectOf } from "../effect.ts";

/** Stands, with a path after it, for the content of a file that is read only if something runs it. */
export const CONTENT_OF = `${UNKNOWN}<`;

export function contentMark(path: string): string {
  return `${CONTENT_OF}${encodeURIComponent(path.toWellFormed())}\n`;
}

function targets(call: Call, args: readonly string[]): { path: string; pattern?: string }[] {
  return args.filter(Boolean).map((arg) => ({
    path: hostPath(call.scope, arg),
    pattern: call.globbed?.get(arg),
  }));
}

export function deletes(call: Call, args: readonly string[], { recursive = true } = {}): Effect[] {
  const named = args.filter(Boolean);
  return targets(call, named).map((target, index) => {
    return { kind: "delete", ...target, recursive, through: /\/\.?$/.test(named[index]) };
  });
}

export function writes(
  call: Call,
  args: readonly string[],
  details: Pick<EffectOf<"write">, "how" | "text" | "from" | "authored">,
): Effect[] {
  return targets(call, args.filter((arg) => arg !== "-")).map((target) => ({
    kind: "write",
    ...target,
    ...details,
  }));
}

/** How a file is written that gets this text in place of its own. */
export function replacing(text: string): "replace" | "empty" {
  return text.trim() ? "replace" : "empty";
}

/** Whether what a call is given on stdin stands in the command itself, and is more than another program's output. */
export function isAuthoredInput({ stdin, stdinIsTyped }: Call): boolean {
  return stdinIsTyped && !stdin.includes(CONTENT_OF) && /[^\s\ufdd0-\ufdd5]/.test(stdin);
}

export function reads(call: Call, args: readonly string[]): Effect[] {
  return targets(call, args).map((target) => ({ kind: "read", ...target }));
}

export function prints(...lines: string[]): Control {
  return { kind: "print", text: lines.map((line) => `${line}\n`).join("") };
}

/** The effects of copying or moving `sources` to `destination`, which may be a folder to put them in. */
export function copies(
  call: Call,
  { sources, destination, disk, into, moving, clobber = true }: {
    sources: readonly string[];
    destination: string;
    disk: Disk;
    /** Whether a source goes inside the destination; by default, when that is a folder. */
    into?: (source: string) => boolean;
    moving?: boolean;
    clobber?: boolean;
  },
): Effect[] {
  const target = hostPath(call.scope, destination);
  const isFolder = sources.length > 1 || destination.endsWith("/") || disk.kindOf(target) === "folder";
  return sources.filter(Boolean).flatMap((source): Effect[] => {
    const path = hostPath(call.scope, source);
    const inside = into?.(source) ?? (isFolder && !source.endsWith("/."));
    const to = inside ? `${target.replace(/\/$/, "")}/${isKnown(path) ? basename(path) : UNKNOWN}` : target;
    const taken: Effect[] = [
      { kind: "read", path, to },
      ...moving ? [{ kind: "move", path, to } as const] : [],
    ];
    if (!clobber && disk.kindOf(to)) return taken;
    if (disk.kindOf(path) !== "folder") {
      const how = path === "/dev/null" ? "empty" : "replace";
      return [...taken, {
        kind: "write",
        path: to,
        how,
        text: disk.written(path) ?? contentMark(path),
        from: [path],
      }];
    }
    const merged = moving
      ? []
      : overlap(path, to).map((path): Effect => ({ kind: "write", path, how: "replace", from: [] }));
    return [...taken, { kind: "create", path: to, what: "folder" }, ...merged];
  });
}

/** The files below `to` that copying the folder `from` onto it would replace. */
function overlap(from: string, to: string): string[] {
  const pending = ["."];
  const files: string[] = [];
  for (const folder of pending) {
    checkTime();
    const present = new Set(entriesOf(absolute(to, folder)).map(({ name }) => name));
    for (const { name, isDirectory } of present.size > 0 ? entriesOf(absolute(from, folder)) : []) {
      if (present.has(name)) (isDirectory ? pending : files).push(`${folder}/${name}`);
    }
  }
  return files.map((file) => absolute(to, file));
}
