// mypy takes a file for unchanged while its size and its time, in whole seconds, are those in the cache.
import { stat, textOf } from "../../system/files.ts";
import { attempt } from "../../system/unavailable.ts";
import type { CheckerJob } from "./checker.ts";

interface FileStamp {
  readonly path: string;
  readonly size?: number;
  readonly milliseconds: number;
}

/** Sees to it that the cache hides no change. Returns the flags that this run needs for that. */
export async function prepareCache(job: CheckerJob): Promise<string[]> {
  const paths = (await job.sources()).map((path) => `${job.folder}/${path}`);
  if (job.isCopy) {
    // Copies share a cache, and two can be written in one second. Under a time of its own, each is read by content.
    const time = new Date(Math.random() * Date.now());
    for (const path of paths) if (!Deno.lstatSync(path).isSymlink) Deno.utimeSync(path, time, time);
    return [];
  }
  const notes = `${job.cache}/just-written.json`;
  const lastTime: FileStamp[] = attempt(() => JSON.parse(textOf(notes) ?? "[]")) ?? [];
  const thisSecond = secondOf(Date.now());
  const justWritten = paths.map(stampOf).filter(({ milliseconds }) => secondOf(milliseconds) >= thisSecond);
  attempt(() => Deno.writeTextFileSync(notes, JSON.stringify(justWritten)));
  return lastTime.some(hasChangedUnseen) ? ["--no-incremental"] : [];
}

function stampOf(path: string): FileStamp {
  const info = stat(path);
  return { path, size: info?.size, milliseconds: info?.mtime?.getTime() ?? 0 };
}

function secondOf(milliseconds: number): number {
  return Math.floor(milliseconds / 1000);
}

function hasChangedUnseen(then: FileStamp): boolean {
  const now = stampOf(then.path);
  return now.milliseconds !== then.milliseconds && now.size === then.size &&
    secondOf(now.milliseconds) === secondOf(then.milliseconds);
}
