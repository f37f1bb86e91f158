// Keeps the store within its limits on age and size.
import { mistakesOf } from "../config/config.ts";
import type { Context } from "../core/hook.ts";
import { entriesOf, lstat, textOf } from "../system/files.ts";
import { DEFAULT_KEEP_DAYS, DEFAULT_STORE_MB } from "./limits.ts";
import {
  appendLine,
  blobPath,
  projectPath,
  readRecord,
  removeFile,
  storePath,
  takeGrowth,
  writeRecord,
} from "./store.ts";
import { ifAlone, MAX_PRUNE_MS } from "./store_lock.ts";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Pruning goes this far below the limit, so that the next call need not prune again. */
const HEADROOM = 0.2;

/** What is this recent may belong to a call that runs, or to a loss that was just told. */
const IN_USE_MS = HOUR_MS;

const BLOB_ID = /"id":"([0-9a-f]{40,64})"/g;

interface Limits {
  readonly days: number;
  readonly bytes: number;
}

/** A file of the store that names blobs. */
interface StoredRecord {
  readonly path: string;
  readonly time: number;
  readonly size: number;
  readonly blobs: readonly string[];
  /** Those with the lowest rank go first. */
  readonly rank: number;
}

/** A database that every test run changes must not push out the small steps, which free next to nothing. */
const HEAVY_BYTES = 1 << 20;

const RANK = { idle: 0, heavyStep: 1, step: 2, loss: 3, inUse: 4 };

interface PruneResult {
  readonly time: number;
  readonly bytes: number;
  /** When the newest of all pruned steps was saved. */
  readonly newestStep?: number;
}

function lastPrune(): PruneResult | undefined {
  return readRecord(storePath("usage.json"));
}

/** The record of a turn that began before this time may have holes. */
export function newestPrunedStep(): number | undefined {
  return lastPrune()?.newestStep;
}

/** Prunes once an hour, and whenever the store may have outgrown its limit. */
export function pruneIfDue({ configs, project }: Context): void {
  // The limits that the person meant may be far above the defaults.
  const [userFile] = configs.paths;
  if (mistakesOf(configs, "checkpoint").some(({ message }) => message.startsWith(userFile))) return;
  const { keepDays = DEFAULT_KEEP_DAYS, maxMegabytes = DEFAULT_STORE_MB } = configs.user.checkpoint ?? {};
  const overall = { days: keepDays, bytes: maxMegabytes * 2 ** 20 };
  // A project's config can keep less of its own, and has no say over other projects.
  const { keepDays: ownDays = Infinity, maxMegabytes: ownMegabytes = Infinity } =
    configs.project.checkpoint ?? {};
  const own = { days: Math.min(ownDays, keepDays), bytes: ownMegabytes * 2 ** 20 };

  const last = lastPrune();
  const growth = (textOf(storePath("growth")) ?? "").split("\n").reduce(
    (sum, line) => sum + (Number(line) || 0),
    0,
  );
  const room = Math.min(Math.max(overall.bytes - (last?.bytes ?? 0), 0), own.bytes * HEADROOM);
  const interval = Math.min(HOUR_MS, own.days * DAY_MS);
  if (last && growth <= room && Math.abs(Date.now() - last.time) < interval) return;
  ifAlone(() => prune({ overall, own, ownFolder: projectPath(project, "") }));
}

/** Adds what this process has written to the count that tells when to prune. */
export function reportGrowth(): void {
  const bytes = takeGrowth();
  if (bytes > 0) appendLine(storePath("growth"), String(bytes));
}

function prune({ overall, own, ownFolder }: { overall: Limits; own: Limits; ownFolder: string }): void {
  const start = Date.now();
  const isOwn = ({ path }: StoredRecord) => path.startsWith(ownFolder);

  const isExpired = (record: StoredRecord) =>
    start - record.time > (isOwn(record) ? own : overall).days * DAY_MS;
  const blobSizes = new Map(filesOf(storePath("blobs")).map(({ name, size }) => [name, size]));

  const all = readRecords(blobSizes);
  const current = all.filter((record) => !isExpired(record));
  const ownKept = new Set(within(current.filter(isOwn), { limit: own.bytes, blobSizes }).records);
  const kept = within(current.filter((record) => !isOwn(record) || ownKept.has(record)), {
    limit: overall.bytes,
    blobSizes,
  });

  // Records go before their blobs, so that a kill leaves none that names a missing one.
  const keptRecords = new Set(kept.records);
  const needed = new Set(kept.records.flatMap(({ blobs }) => blobs));
  const dropped = all.filter((record) => !keptRecords.has(record));
  const newestStep = dropped.filter(isStep).reduce(
    (newest, { time }) => Math.max(newest, time),
    newestPrunedStep() ?? 0,
  );
  const doomed = [
    ...dropped.map(({ path }) => path),
    ...[...blobSizes.keys()].filter((id) => !needed.has(id)).map(blobPath),
  ];
  for (const path of doomed) {
    if (Date.now() - start > MAX_PRUNE_MS) return;
    removeFile(path);
  }
  removeFile(storePath("growth"));
  writeRecord(
    storePath("usage.json"),
    { time: start, bytes: kept.bytes, newestStep: newestStep || undefined } satisfies PruneResult,
  );
}

function filesOf(folder: string): { name: string; path: string; time: number; size: number }[] {
  return entriesOf(folder).flatMap(({ name }) => {
    const path = `${folder}/${name}`;
    const info = lstat(path);
    return info?.isFile ? [{ name, path, time: info.mtime?.getTime() ?? 0, size: info.size }] : [];
  });
}

function readRecords(blobSizes: ReadonlyMap<string, number>): StoredRecord[] {
  const projects = entriesOf(storePath("projects")).map(({ name }) => storePath(`projects/${name}`));
  const folders = projects.flatMap((project) =>
    ["steps", "calls", "turns", "journals"].map((kind) => `${project}/${kind}`)
  );
  return [storePath("caches"), ...folders].flatMap(filesOf).map(({ path, time, size }) => {
    // A journal tells contents apart by their ids, and needs none of them.
    const text = path.endsWith(".jsonl") ? "" : Deno.readTextFileSync(path);
    const blobs = [...new Set(Array.from(text.matchAll(BLOB_ID), ([, id]) => id))];
    const weight = blobs.reduce((sum, id) => sum + (blobSizes.get(id) ?? 0), size);
    const rank = rankOf(path, { text, time });
    return {
      path,
      time,
      size,
      blobs,
      rank: rank === RANK.step && weight > HEAVY_BYTES ? RANK.heavyStep : rank,
    };
  });
}

function isStep({ path }: { path: string }): boolean {
  return /\/steps\/[^/]+$/.test(path);
}

function rankOf(path: string, { text, time }: { text: string; time: number }): number {
  if (isStep({ path })) return /"lost":\[|"kind":"undo"/.test(text) ? RANK.loss : RANK.step;
  const isRecent = Date.now() - time < (path.endsWith(".jsonl") ? DAY_MS : IN_USE_MS);
  // What a call lost before its client was killed has no step yet.
  if (!isRecent) return /\/calls\/[^/]+$/.test(path) ? RANK.loss : RANK.idle;
  return /\/caches\/[^/]+$/.test(path) ? RANK.step : RANK.inUse;
}

/** The records that stay, and the bytes that they take with their blobs. */
function within(
  records: readonly StoredRecord[],
  { limit, blobSizes }: { limit: number; blobSizes: ReadonlyMap<string, number> },
): { records: StoredRecord[]; bytes: number } {
  const users = new Map<string, number>();
  let bytes = 0;
  function count({ size, blobs }: StoredRecord, change: 1 | -1): void {
    bytes += change * size;
    for (const id of blobs) {
      const before = users.get(id) ?? 0;
      users.set(id, before + change);
      if (before === 0 || before + change === 0) bytes += change * (blobSizes.get(id) ?? 0);
    }
  }
  for (const record of records) count(record, 1);
  if (bytes <= limit) return { records: [...records], bytes };

  const newestLoss = records.filter(({ rank }) => rank === RANK.loss).sort((a, b) => a.time - b.time).at(-1);
  const staying: StoredRecord[] = [];
  for (const record of records.toSorted((a, b) => a.rank - b.rank || a.time - b.time)) {
    const isNeeded = record.rank === RANK.inUse ||
      (record === newestLoss && Date.now() - record.time < IN_USE_MS);
    // Lost work is not given up for the sake of headroom.
    const target = record.rank === RANK.loss ? limit : limit * (1 - HEADROOM);
    if (isNeeded || bytes <= target) staying.push(record);
    else count(record, -1);
  }
  return { records: staying, bytes };
}
