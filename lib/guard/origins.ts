// What a file was when Claude first touched it, so that Claude's own work costs no prompts, and the person's
// is still theirs after a move.
import { isKnown, REMOTE } from "../shell/markers.ts";
import { digest, type State } from "../store/state.ts";
import { entriesOf, lstat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { absolute, below, contains, parentOf } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import type { Effect } from "../effects/effect.ts";
import { placeOf, resolved } from "../effects/places.ts";
import type { World } from "./rule.ts";

const MAX_ORIGINS = 200;
const MAX_COMPARED_FILES = 5_000;
const MAX_COMPARED_BYTES = 32 << 20;

export interface Origin {
  readonly time: number;
  readonly absent: boolean;
  /** Git is asked later whether it has this content, and only if it comes to matter. */
  readonly content?: string;
}

/** A text's fingerprint, whichever line endings git or the disk gives it. */
export function fingerprint(text: string): string {
  return digest(text.replaceAll("\r\n", "\n"));
}

export function originOf(state: State, path: string): Origin | undefined {
  return state.get(["origin", path]);
}

/** Notes the files that the effects are about to write or move. */
export function noteOrigins(
  effects: readonly Effect[],
  { state, project }: Pick<World, "state" | "project">,
): void {
  const written = effects.flatMap((effect) =>
    effect.kind === "write" || effect.kind === "create" || effect.kind === "move" ? effect.path : []
  );
  const local = [...new Set(written)].filter((path) =>
    isKnown(path) && !path.startsWith(REMOTE) && !path.startsWith("/dev/")
  );
  for (const path of local.slice(0, MAX_ORIGINS).map((path) => resolved(path))) {
    if (!originOf(state, path) && placeOf(path, project) !== "temporary") noteOrigin(state, path);
  }
  for (const effect of effects) {
    if (effect.kind === "move") carryOrigin(state, { from: resolved(effect.path), to: resolved(effect.to) });
  }
}

/** Notes a file that is about to be written, with the folders that will be made for it. The first note holds. */
function noteOrigin(state: State, path: string): void {
  const text = textOf(path);
  const origin: Origin = {
    time: Date.now(),
    absent: !lstat(path),
    content: text === undefined ? text : fingerprint(text),
  };
  state.claim(["origin", path], origin);
  if (origin.absent && !lstat(parentOf(path)) && parentOf(path) !== path) noteOrigin(state, parentOf(path));
}

/** A file that was there before Claude does not become Claude's by getting a new name. */
function carryOrigin(state: State, { from, to }: { from: string; to: string }): void {
  const origin = originOf(state, from);
  if (origin && !origin.absent) state.put(["origin", to], origin);
}

/** Work that was moved into a temporary folder, with the rule that answered for it where it was. */
export interface Parked {
  readonly from: string;
  readonly to: string;
  readonly rule: string;
}

export function park(state: State, parked: Parked): void {
  state.put(["parked", parked.to], parked);
}

// A command with thousands of targets asks for each.
const parkedIn = memoized((state: State) => state.all<Parked>("parked"));

/** The work that earlier commands parked at, in or around a path, and that has not been copied back. */
export function parkedAt(state: State, path: string): Parked | undefined {
  return parkedIn(state).find(({ from, to }) => {
    const part = contains(path, to) ? "" : below(to, path);
    return part !== undefined && !hasCopy(absolute(to, part), absolute(from, part));
  });
}

/** Whether all content at a path is at `copy` too, byte for byte. Too much to compare is not. */
function hasCopy(path: string, copy: string): boolean {
  const pending = [path];
  let bytesLeft = MAX_COMPARED_BYTES;
  for (const own of pending) {
    if (pending.length > MAX_COMPARED_FILES) return false;
    const [info, other] = [lstat(own), copy + own.slice(path.length)];
    for (const { name } of info?.isDirectory ? entriesOf(own) : []) pending.push(`${own}/${name}`);
    if (!info?.isFile) continue;
    bytesLeft -= info.size;
    // A link back to the parked file is no copy of it.
    const twin = lstat(other);
    if (bytesLeft < 0 || !twin?.isFile || twin.size !== info.size || resolved(other) === own) return false;
    const [a, b] = [own, other].map((file) => attempt(() => Deno.readFileSync(file)));
    if (!a?.every((byte, index) => byte === b?.[index])) return false;
  }
  return true;
}
