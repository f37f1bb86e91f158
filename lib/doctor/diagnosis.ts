import type { SettingsFile } from "../agents/settings.ts";
import { type JsonPath, nodeAt } from "../system/json_splice.ts";
import { positionIn } from "../system/json.ts";

/** One line of the doctor's report. Only a problem makes it fail. */
export interface Diagnosis {
  readonly level: "ok" | "info" | "problem";
  /** A stable name for the kind of finding. */
  readonly id: string;
  readonly file?: string;
  readonly place?: string;
  /** What really happens. */
  readonly message: string;
  /** The corrected entry, or the Tenter hook that replaces it. */
  readonly fix?: string;
}

/** The file and place of a value in a settings file. */
export function placeIn({ path, text = "" }: SettingsFile, at: JsonPath): { file: string; place: string } {
  const key = at.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`)).join("").slice(1);
  const node = nodeAt(text, at);
  return { file: path, place: node ? `${key} (${positionIn(text, node.offset)})` : key };
}
