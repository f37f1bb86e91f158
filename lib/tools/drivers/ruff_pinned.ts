// Ruff 0.16 switched on hundreds of rules by default. A project that pins an older one has not chosen them.
import { pinsOf } from "../pins.ts";
import { textsOf, valueAt } from "../documents.ts";
import { foldersAbove } from "../locate.ts";
import type { Finding, ResolvedTool } from "../tool.ts";
import { tomlSettings } from "../usage.ts";
import { flagValues } from "./invocation.ts";

const OLD_DEFAULTS = ["E4", "E7", "E9", "F"];
const HAS_OLD_DEFAULTS = /^0\.(\d|1[0-5])\./;

/** The findings that the ruff which the project pins would report too, as far as its default rules go. */
export async function underPinnedDefaults(
  findings: readonly Finding[],
  { tool, path }: { tool: ResolvedTool; path: string },
): Promise<readonly Finding[]> {
  const among = (selectors: readonly string[]) => ({ kind, code }: Finding) =>
    kind === "syntax" || selectors.some((selector) => selects(selector, code));
  if (findings.every(among(OLD_DEFAULTS)) || flagValues(tool, "select", "config").length > 0) return findings;

  const folders = foldersAbove(path);
  const settings = (await Promise.all(folders.map((folder) => tomlSettings(tool.row, folder)))).find(Boolean);
  const setting = (key: string) => valueAt(settings, "lint", key) ?? valueAt(settings, key);
  if (setting("select") || setting("extend") || (tool.hasConfig && !settings)) return findings;
  const pins = (await Promise.all(folders.map((folder) => pinsOf("ruff", folder)))).find((list) =>
    list.length > 0
  );
  if (!pins?.every(({ version }) => HAS_OLD_DEFAULTS.test(version))) return findings;
  const added = [
    ...textsOf(setting("extend-select")),
    ...flagValues(tool, "extend-select").join(",").split(","),
  ];
  return findings.filter(among([...OLD_DEFAULTS, ...added.filter(Boolean)]));
}

/** "E" selects E501 and not EXE001. Only "PL" stands for several sets of letters. */
function selects(selector: string, code: string): boolean {
  return selector === "ALL" ||
    (code.startsWith(selector) && (selector === "PL" || /^\d*$/.test(code.slice(selector.length))));
}
