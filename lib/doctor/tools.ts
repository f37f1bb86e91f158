import { ancestry, contains } from "../system/paths.ts";
import { reasonOf } from "../system/unavailable.ts";
import { pinsOf } from "../tools/pins.ts";
import { lint } from "../tools/runner.ts";
import { describeService, type Service } from "../tools/survey.ts";
import type { Diagnosis } from "./diagnosis.ts";

/** Which tool serves which files, whether each can run, and whether ruff is the one that the project expects. */
export async function checkTools(services: readonly Service[], root: string): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const service of services) {
    found.push(availabilityOf(service, root));
    const { row, program, fault } = service.tool;
    if (row.driver !== "ruff" || !program || fault) continue;
    found.push(...await trialOf(service), ...await pinMismatches(service, root));
  }
  return found;
}

function availabilityOf(service: Service, root: string): Diagnosis {
  const { row, program, fault } = service.tool;
  const message = describeService(service, root);
  if (fault) return { level: "problem", id: "tool-settings", message, fix: "Correct that file." };
  if (program || !row.configuredProgram) return { level: program ? "ok" : "info", id: "tool", message };
  const fix = `Install ${row.configuredProgram}, or correct its command under "format" in tenter.jsonc.`;
  return { level: "problem", id: "tool-missing", message, fix };
}

async function trialOf({ tool }: Service): Promise<Diagnosis[]> {
  try {
    await lint(tool, { path: `${tool.folder}/sample.py`, text: "" });
    return [];
  } catch (error) {
    const fix = "Correct ruff's config or its version.";
    return [{ level: "problem", id: "tool-fails", file: tool.folder, message: reasonOf(error), fix }];
  }
}

async function pinMismatches({ tool, version }: Service, root: string): Promise<Diagnosis[]> {
  const folders = ancestry(tool.folder).filter((folder) => folder === tool.folder || contains(root, folder));
  const all = await Promise.all(folders.map((folder) => pinsOf("ruff", folder)));
  const pins = all.find((list) => list.length > 0) ?? [];
  // A project whose own pins disagree cannot be matched in full.
  const level = pins.some((pin) => pin.version === version) ? "info" : "problem";
  return pins.filter((pin) => version && pin.version !== version).map((pin) => ({
    level,
    id: "ruff-pin",
    file: pin.file,
    message: `This pins ruff ${pin.version}, and the hooks run ${version}, so their findings can differ.`,
    fix: `Install ruff==${pin.version} in the project's virtual environment.`,
  }));
}
