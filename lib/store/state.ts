// What Tenter knows of a conversation: a private folder with one small file for each fact. A fact is written
// whole or not at all, a corrupt one is absent, and a folder that cannot be written fails no hook.
import { entriesOf, stat, textOf } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { attempt } from "../system/unavailable.ts";

const KEEP_DAYS = 7;

/** Marks an empty file that stands for the value `true`. */
const FLAG_SUFFIX = ".true";

/** A fact's name: its kind, then what sets it apart from others of the kind. `Value` is what it holds. */
export interface Key<Value> {
  readonly kind: string;
  readonly detail: readonly string[];
  /** Only for the type checker. */
  readonly holds?: Value;
}

/** The keys of one kind of fact. */
export type KeyFamily<Value> = (...detail: string[]) => Key<Value>;

/** Declares a kind of fact. No two declarations may share a `kind`, and a test says so. */
export function stateKey<Value>(kind: string): KeyFamily<Value> {
  return (...detail) => ({ kind, detail });
}

export interface State {
  get<Value>(key: Key<Value>): Value | undefined;
  /** Every fact of one kind. */
  all<Value>(family: KeyFamily<Value>): Value[];
  /** Stores a fact unless it exists. Of any number of parallel hooks, one gets "first". */
  claim<Value>(key: Key<Value>, value: NoInfer<Value>): "first" | "taken" | "unwritable";
  /** Replaces a fact, and says whether that worked. Only for facts that a single hook writes. */
  put<Value>(key: Key<Value>, value: NoInfer<Value>): boolean;
  erase(): void;
}

/** A short name for any text. It is not cryptographic: the Web Crypto digest is asynchronous and slower to start. */
export function digest(text: string): string {
  let a = 0x811c9dc5;
  let b = text.length;
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
    b = Math.imul(b ^ text.charCodeAt(i), 0x5bd1e995) ^ (b >>> 15);
  }
  return `${(a >>> 0).toString(36)}_${(b >>> 0).toString(36)}`;
}

/** The state of one conversation. Without an id, nothing is remembered. */
export function stateOf(conversation: string | undefined): State {
  return factsIn(conversation && `${stateFolder()}/conversations/${digest(conversation)}`);
}

/** Facts that belong to no conversation, and do not expire. */
export function lastingState(): State {
  return factsIn(`${stateFolder()}/installs`);
}

function factsIn(folder = ""): State {
  const nameOf = ({ kind, detail }: Key<unknown>) =>
    `${digest(kind)}-${digest(JSON.stringify([kind, ...detail]))}`;

  function read<T>(name: string): T | undefined {
    const fact = attempt(() => JSON.parse(textOf(`${folder}/${name}`, Infinity) ?? "null"));
    if (fact?.name === name) return fact.value;
    return stat(`${folder}/${name}${FLAG_SUFFIX}`) && true as T;
  }

  /** A full disk still takes an empty file, so that what is said once is not said at every call. */
  function writeFlag(name: string): boolean {
    if (!folder) return false;
    attempt(() =>
      Deno.openSync(`${folder}/${name}${FLAG_SUFFIX}`, { write: true, create: true, mode: 0o600 }).close()
    );
    return read(name) === true;
  }

  function write(name: string, value: unknown, publish: (draft: string, path: string) => void): boolean {
    if (!folder) return false;
    const draft = `${folder}/draft-${Deno.pid}`;
    const written = attempt(() => {
      if (!stat(folder)) {
        Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
        expire(`${stateFolder()}/conversations`);
      }
      attempt(() => Deno.removeSync(draft));
      Deno.writeTextFileSync(draft, JSON.stringify({ name, value }), { mode: 0o600 });
      publish(draft, `${folder}/${name}`);
      return true;
    });
    attempt(() => Deno.removeSync(draft));
    return written ?? false;
  }

  return {
    get: (key) => read(nameOf(key)),
    all<T>(family: KeyFamily<T>) {
      const { kind } = family();
      const files = entriesOf(folder).filter(({ name }) => name.startsWith(`${digest(kind)}-`));
      return files.flatMap(({ name }) => read<T>(name) ?? []);
    },
    claim(key, value) {
      const name = nameOf(key);
      if (read(name) !== undefined) return "taken";
      if (write(name, value, Deno.linkSync)) return "first";
      // Another hook came first after all, or what is there is corrupt.
      if (read(name) !== undefined) return "taken";
      const stored = write(name, value, Deno.renameSync) || (value === true && writeFlag(name));
      return stored ? "first" : "unwritable";
    },
    put: (key, value) => write(nameOf(key), value, Deno.renameSync),
    erase: () => void attempt(() => Deno.removeSync(folder, { recursive: true })),
  };
}

function expire(parent: string): void {
  const cutoff = Date.now() - KEEP_DAYS * 86_400_000;
  for (const { name } of entriesOf(parent)) {
    const changed = stat(`${parent}/${name}`)?.mtime?.getTime() ?? Infinity;
    if (changed < cutoff) attempt(() => Deno.removeSync(`${parent}/${name}`, { recursive: true }));
  }
}
