// What one path held at one moment, and how to get those bytes back.
import { attempt } from "../system/unavailable.ts";
import { readCommitted } from "./committed.ts";
import { blobPath } from "./store.ts";

/** A file or a link. Wherever a version is expected, null stands for a path at which there was neither. */
export interface Version {
  readonly type: "file" | "link";
  readonly size: number;
  /** The permission bits. */
  readonly mode: number;
  /** Git's id for these bytes, or for a link's target. Absent if there is no copy. */
  readonly id?: string;
  /** The id of the same text with LF line endings, where it has CRLF. */
  readonly lfId?: string;
  /** Why there is no copy. */
  readonly noCopy?: string;
  /** Set where the copy is git's and not the store's. With `checkoutAs`, git converts it as it would that path. */
  readonly inGit?: { readonly gitDir: string; readonly root: string; readonly checkoutAs?: string };
  /** What git made of the file. Untracked and modified files have no state. */
  readonly state?: "committed" | "staged" | "ignored";
  readonly modified?: number;
  /** Changes when the file does, except within one tick of the file system's clock. */
  readonly stamp?: string;
  /** The file was old enough when it was read that any later change shows in the stamp. */
  readonly settled?: true;
}

/** Stands for a path about which a checkpoint says nothing, not even whether it existed. */
export function unknownVersion(reason: string): Version {
  return { type: "file", size: 0, mode: 0, noCopy: reason };
}

export function isUnknown(version: Version | null): boolean {
  return version !== null && version.id === undefined && version.stamp === undefined;
}

/** Whether two versions have the same bytes. Without copies, the stamps have to tell. */
export function sameContent(a: Version | null, b: Version | null): boolean {
  if (!a || !b) return a === b;
  if (a.type !== b.type) return false;
  return a.id && b.id ? a.id === b.id : a.stamp !== undefined && a.stamp === b.stamp;
}

export function sameVersion(a: Version | null, b: Version | null): boolean {
  return sameContent(a, b) && (a?.type === "link" || a?.mode === b?.mode);
}

/** An id that is the same for two texts that differ only in line endings. */
export function textIdOf(version: Version | null | undefined): string | undefined {
  return version?.lfId ?? version?.id;
}

/** What tells a file's content from any other. Where there is no copy, the stamp has to. */
export function contentKeyOf(version: Version | null | undefined): string | undefined {
  return textIdOf(version) ?? version?.stamp;
}

/** What a rename keeps, and all that is known of a file without a copy. */
export function renameKeyOf(version: Version | null): string {
  return `${version?.size} ${version?.modified}`;
}

/** Whether a version is content that no commit was known to hold. */
export function isUnsaved(version: Version | null | undefined): version is Version {
  return Boolean(version) && version!.state !== "committed";
}

/** The hash that a repository names its objects by. */
export type HashName = "SHA-1" | "SHA-256";

/** Whether bytes are those that an id stands for. */
export async function matchesId(bytes: Uint8Array, id: string): Promise<boolean> {
  return await blobIdOf(bytes, id.length === 64 ? "SHA-256" : "SHA-1") === id;
}

/** The id that git gives to a blob. */
export async function blobIdOf(bytes: Uint8Array, hashName: HashName = "SHA-1"): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`);
  const object = new Uint8Array(header.length + bytes.length);
  object.set(header);
  object.set(bytes, header.length);
  const hash = new Uint8Array(await crypto.subtle.digest(hashName, object));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The bytes of each version; undefined for those of which there is no copy. */
export async function bytesOf(versions: readonly (Version | null)[]): Promise<(Uint8Array | undefined)[]> {
  const fromGit = await readCommitted(
    versions.filter((version): version is Version => Boolean(version?.inGit)),
  );
  return versions.map((version) => {
    if (!version?.id) return undefined;
    if (version.inGit) return fromGit.get(version);
    const bytes = attempt(() => Deno.readFileSync(blobPath(version.id!)));
    return bytes?.length === version.size ? bytes : undefined;
  });
}

const PORTION_BYTES = 16 << 20;

/** Each item with the bytes of its version, read a portion at a time so that thousands fit in memory. */
export async function* eachWithBytes<Item>(
  items: readonly Item[],
  versionOf: (item: Item) => Version | null,
): AsyncGenerator<[Item, Uint8Array | undefined]> {
  let total = 0;
  const portions = Map.groupBy(
    items,
    (item) => Math.floor((total += versionOf(item)?.size ?? 0) / PORTION_BYTES),
  );
  for (const portion of portions.values()) {
    const contents = await bytesOf(portion.map(versionOf));
    for (const [index, item] of portion.entries()) yield [item, contents[index]];
  }
}
