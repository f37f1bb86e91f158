// Reads files into the store, within one checkpoint's limits.
import { repositoryOf } from "../git/repository.ts";
import { type Project, treeOf } from "../project/project.ts";
import { isSecret, mayHoldSecrets } from "../secrets/files.ts";
import { lstat, textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { parentOf, PLATFORM } from "../system/paths.ts";
import { attempt, reasonOf } from "../system/unavailable.ts";
import { MAX_CHECKPOINT_BYTES, MAX_CHECKPOINT_MS, MAX_FILE_BYTES } from "./limits.ts";
import { blobHolds, blobPath, writeBlob } from "./store.ts";
import { blobIdOf, type HashName, unknownVersion, type Version } from "./version.ts";

/** Some file systems keep times in steps of two seconds. */
const SETTLING_MS = 2_000;

/** Deno 1.41 gives no ctime, so a rewrite that keeps size and mtime shows only in the bytes. */
const REREAD = { files: 100, bytes: 64 << 10 };

const CR = 13;
const LF = 10;

export interface Copier {
  /** What is at a path now, with a copy if the limits allow. `cached` spares reading a file that has not changed. */
  copy(path: string, cached?: Version | null): Promise<Version | null>;
  /** Keeps content that is no longer on the disk. */
  copyBytes(path: string, bytes: Uint8Array): Promise<Version>;
  /** Why the store could not be written, if it could not. */
  fault(): string | undefined;
}

interface CopierOptions {
  /** No limit on time and on the total size, and no trust in the copies that the store has. */
  readonly thorough?: boolean;
  /** Whether the project's own secret files are copied. Those elsewhere never are. */
  readonly copiesSecrets: boolean;
}

/** Copies get the ids that the project's repository would give them, so that git can be asked about them. */
const hashNameOf = memoized(({ root }: Project): HashName => {
  const repository = repositoryOf(root);
  const config = repository && textOf(`${repository.commonDir}/config`);
  return /^\s*objectformat\s*=\s*sha256/im.test(config ?? "") ? "SHA-256" : "SHA-1";
});

/** A copier for one checkpoint. */
export function createCopier(project: Project, { thorough, copiesSecrets }: CopierOptions): Copier {
  let bytesLeft = thorough ? Infinity : MAX_CHECKPOINT_BYTES;
  let millisecondsLeft = thorough ? Infinity : MAX_CHECKPOINT_MS;
  let rereadsLeft = REREAD.files;
  let fault: string | undefined;

  const isBehindLink = memoized((folder: string): boolean =>
    parentOf(folder) !== folder && (isBehindLink(parentOf(folder)) || Boolean(lstat(folder)?.isSymlink))
  );

  function refusalOf(path: string, size: number): string | undefined {
    if (size > MAX_FILE_BYTES) return `it is over ${MAX_FILE_BYTES >> 20} MB`;
    if (!treeOf(project, path) && mayHoldSecrets(path)) return "it may hold credentials";
    if (!copiesSecrets && isSecret(path)) return "only the checkpoint hook copies secret files";
    if (size > bytesLeft) return "the checkpoint was full";
  }

  async function keep(bytes: Uint8Array): Promise<Pick<Version, "id" | "lfId" | "noCopy">> {
    const hashName = hashNameOf(project);
    const id = await blobIdOf(bytes, hashName);
    try {
      const isKept = thorough ? blobHolds(id, bytes) : lstat(blobPath(id))?.size === bytes.length;
      if (!isKept) writeBlob(id, bytes);
    } catch (error) {
      fault ??= reasonOf(error);
      return { noCopy: "the copy could not be written" };
    }
    const withLf = withoutCarriageReturns(bytes);
    return { id, lfId: withLf && await blobIdOf(withLf, hashName) };
  }

  async function copy(path: string, cached?: Version | null): Promise<Version | null> {
    // Behind a link that has taken a folder's place lies another file.
    const info = isBehindLink(path.slice(0, path.lastIndexOf("/")) || "/") ? undefined : infoOf(path);
    if (info === "unreadable") return unknownVersion("it cannot be read");
    if (!info?.isFile && !info?.isSymlink) return null;
    const seen = describe(info);
    const refusal = refusalOf(path, info.size);
    if (refusal) return { ...seen, noCopy: refusal };
    bytesLeft -= info.size;

    const isCached = cached?.id && cached.settled && cached.stamp === seen.stamp;
    const distrusts = isCached && !info.ctime && info.size <= REREAD.bytes && rereadsLeft-- > 0;
    if (isCached && (!distrusts || millisecondsLeft <= 0)) {
      return { ...seen, id: cached.id, lfId: cached.lfId, settled: true };
    }
    if (millisecondsLeft <= 0) return { ...seen, noCopy: "the checkpoint ran out of time" };

    const start = Date.now();
    const bytes = attempt(() => contentOf(path, info));
    if (!bytes) return { ...seen, noCopy: "it cannot be read" };
    if (bytes.length > MAX_FILE_BYTES) return { ...seen, noCopy: refusalOf(path, bytes.length) };
    // Comparing a small file with its copy spares starting Web Crypto.
    const isSame = cached?.id && cached.size === bytes.length && bytes.length <= REREAD.bytes &&
      blobHolds(cached.id, bytes);
    const kept = isSame ? { id: cached.id, lfId: cached.lfId } : await keep(bytes);
    millisecondsLeft -= Date.now() - start;
    const changed = Math.max(seen.modified!, info.ctime?.getTime() ?? 0);
    return { ...seen, size: bytes.length, ...kept, settled: changed < start - SETTLING_MS || undefined };
  }

  return {
    copy,
    async copyBytes(path, bytes) {
      const refusal = refusalOf(path, bytes.length);
      const mode = (lstat(path)?.mode ?? 0o644) & 0o7777;
      return { type: "file", size: bytes.length, mode, ...refusal ? { noCopy: refusal } : await keep(bytes) };
    },
    fault: () => fault,
  };
}

/** A name that is not UTF-8 cannot be opened, and would pass for a deleted file. */
function infoOf(path: string): Deno.FileInfo | "unreadable" | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    const isAbsent = error instanceof Deno.errors.NotFound || /not a directory/i.test(reasonOf(error));
    return isAbsent && !path.includes("\ufffd") ? undefined : "unreadable";
  }
}

export function modeOf({ mode }: Deno.FileInfo): number {
  return PLATFORM === "windows" ? 0o666 : mode! & 0o7777;
}

/** What a file's metadata tells of its version. */
export function describe(info: Deno.FileInfo): Version {
  const modified = info.mtime?.getTime() ?? 0;
  const stamp = `${info.size} ${modified} ${info.ctime?.getTime() ?? ""} ${info.ino}`;
  return { type: info.isSymlink ? "link" : "file", size: info.size, mode: modeOf(info), modified, stamp };
}

function contentOf(path: string, info: Deno.FileInfo): Uint8Array | undefined {
  if (!info.isSymlink) return Deno.readFileSync(path);
  const target = Deno.readLinkSync(path);
  return target.includes("\ufffd") ? undefined : new TextEncoder().encode(target);
}

/** A text with LF for each CRLF; undefined for binary content and for text that has none. */
function withoutCarriageReturns(bytes: Uint8Array): Uint8Array | undefined {
  if (!bytes.includes(CR) || bytes.includes(0)) return undefined;
  const result = new Uint8Array(bytes.length);
  let length = 0;
  for (let index = 0; index < bytes.length; index++) {
    if (bytes[index] !== CR || bytes[index + 1] !== LF) result[length++] = bytes[index];
  }
  return length < bytes.length ? result.subarray(0, length) : undefined;
}
