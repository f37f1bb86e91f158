import assert from "node:assert/strict";
import { stepsWithScripts } from "../../lib/effects/programs/programs.ts";
import { readable } from "../../lib/shell/markers.ts";

/** The steps of a command in the sandbox's project. The command is only read. */
export function read(box, text, dialect = "bash") {
  return stepsWithScripts({ text, dialect, cwd: box.root });
}

function describe(effect, box) {
  const details = [
    effect.kind === "write" ? effect.how : effect.kind,
    effect.kind === "write" ? undefined : effect.how,
    effect.select?.()?.join(" ") ?? effect.path,
    effect.to && `to ${effect.to}`,
    effect.kind === "query" ? effect.text.trim() : effect.branch ?? effect.continues,
    ...effect.pathspecs ?? [],
  ];
  return readable(details.filter(Boolean).join(" ")).replaceAll(`${box.root}/`, "").replaceAll(box.root, ".");
}

/** The distinct effects of some steps on one line, as in "delete src; replace a.txt". */
export function effectsIn(steps, box) {
  const effects = steps.flatMap(({ effects }) => effects)
    .filter(({ kind, text }) => kind !== "reveal" && (kind !== "query" || /\w/.test(readable(text))));
  return [...new Set(effects.map((effect) => describe(effect, box)))].join("; ");
}

/** Compares the effects of every command in a table with those that it lists. */
export async function assertEffects(box, table, dialect) {
  const got = {};
  for (const command of Object.keys(table)) got[command] = effectsIn(await read(box, command, dialect), box);
  assert.deepEqual(got, table);
}
