// The files through which Tenter talks to a runner: plugins go in, and reports come out.
import { textOf } from "../system/files.ts";
import { attempt } from "../system/unavailable.ts";
import type { Job } from "./suite.ts";

/** Writes a file into a job's scratch folder, and returns its path. */
export function writeJobFile({ scratch }: Job, { name, text }: { name: string; text: string }): string {
  Deno.writeTextFileSync(`${scratch}/${name}`, text);
  return `${scratch}/${name}`;
}

/** The records of a job's `report.jsonl`. */
export function readRecords<Record>({ scratch }: Job): Record[] {
  return jsonLinesIn(textOf(`${scratch}/report.jsonl`, Infinity) ?? "");
}

/** The lines of a text that are JSON objects. A killed run may leave half of one. */
export function jsonLinesIn<Record>(text: string): Record[] {
  return text.split("\n").filter((line) => line.startsWith("{")).flatMap((line) =>
    attempt(() => JSON.parse(line)) ?? []
  );
}
