import { findUp } from "../system/files.ts";
import { reasonOf } from "../system/unavailable.ts";
import { configText } from "../tools/locate.ts";
import { lint } from "../tools/requests.ts";
import { describeService, type Service } from "../tools/survey.ts";
import type { Diagnosis } from "./diagnosis.ts";

const REQUIREMENT = /^(?:[^#\n]*["'])?ruff *== *(\d+\.\d+\.\d+)/m;
const LOCKED = /^name = "ruff"\r?\nversion = "([\d.]+)"/m;

/** The files in which a project pins ruff. */
const PINS: Readonly<Record<string, RegExp>> = {
  "uv.lock": LOCKED,
  "poetry.lock": LOCKED,
  "pdm.lock": LOCKED,
  "pyproject.toml": new RegExp(`${REQUIREMENT.source}|^ruff *= *"=*(\\d+\\.\\d+\\.\\d+)"`, "m"),
  "requirements.txt": REQUIREMENT,
  "requirements-dev.txt": REQUIREMENT,
  "dev-requirements.txt": REQUIREMENT,
  "requirements/dev.txt": REQUIREMENT,
  ".pre-commit-config.yaml":
    /ruff-pre-commit\S*\s+(?:#.*\s+)*rev: *(?:\w+ +# frozen: *)?["']?v?(\d+\.\d+\.\d+)/,
};

/** Which tool serves which files, and whether ruff is the one that the project expects. */
export async function checkTools(services: readonly Service[], root: string): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const service of services) {
    const { use, version } = service;
    found.push({ level: use.program ? "ok" : "info", id: "tool", message: describeService(service, root) });
    if (use.tool.name !== "ruff" || !use.program) continue;
    const fault = await lint(use, { path: `${use.folder}/sample.py`, text: "" }).then(
      () => undefined,
      reasonOf,
    );
    if (fault) {
      found.push({
        level: "problem",
        id: "tool-fails",
        file: use.folder,
        message: fault,
        fix: "Mend ruff's config or its version.",
      });
    }

    const pinsIn = (folder: string) =>
      Object.entries(PINS).flatMap(([name, pattern]) => {
        const pin = pattern.exec(configText(`${folder}/${name}`))?.slice(1).find(Boolean);
        return pin ? [{ file: `${folder}/${name}`, pin }] : [];
      });
    const pins = findUp(use.folder, (folder) => pinsIn(folder).length > 0 && pinsIn(folder), root) ?? [];
    // A project whose own pins disagree cannot be matched in full.
    const level = pins.some(({ pin }) => pin === version) ? "info" : "problem";
    for (const { file, pin } of pins.filter(({ pin }) => version && pin !== version)) {
      const message = `This pins ruff ${pin}, and the hooks run ${version}, so their findings can differ.`;
      found.push({
        level,
        id: "ruff-pin",
        file,
        message,
        fix: `Install ruff==${pin} in the project's virtual environment.`,
      });
    }
  }
  return found;
}
