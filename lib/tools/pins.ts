// The exact versions of a Python tool that a project asks for.
import { PRE_COMMIT_CONFIG } from "./catalog/catalog.ts";
import { itemsOf, tomlFile, valueAt, yamlFile } from "./documents.ts";
import { configText } from "./locate.ts";
import { requirementsOf } from "./python_project.ts";

export interface Pin {
  readonly file: string;
  readonly version: string;
}

const LOCK_FILES = ["uv.lock", "poetry.lock", "pdm.lock"];
const VERSION = /^v?(\d+\.\d+\.\d+)$/;

/** The pins in one folder's lock files, requirements and pre-commit config. A file that cannot be read has none. */
export async function pinsOf(name: string, folder: string): Promise<Pin[]> {
  const pins: Pin[] = [];
  const add = (file: string, text: unknown) => {
    const version = VERSION.exec(String(text))?.[1];
    if (version && !pins.some((pin) => pin.file === file)) pins.push({ file, version });
  };
  for (const file of LOCK_FILES.map((lock) => `${folder}/${lock}`)) {
    const packages = itemsOf(valueAt(await tomlFile(file).catch(() => undefined), "package"));
    add(file, valueAt(packages.find((each) => valueAt(each, "name") === name), "version"));
  }
  for (const { file, specifier } of await requirementsOf(folder, name).catch(() => [])) {
    add(file, /^(?:==)? *([\d.]+) *(;|#|\\|$)/.exec(specifier)?.[1]);
  }
  const file = `${folder}/${PRE_COMMIT_CONFIG}`;
  for (const repo of itemsOf(valueAt(await yamlFile(file).catch(() => undefined), "repos"))) {
    if (!String(valueAt(repo, "repo")).includes(`${name}-pre-commit`)) continue;
    const revision = String(valueAt(repo, "rev"));
    // `pre-commit autoupdate --freeze` pins a commit, and names its version in a comment.
    const line = configText(file).split("\n").find((each) => each.includes(revision));
    add(file, /# frozen: *(\S+)/.exec(line ?? "")?.[1] ?? revision);
  }
  return pins;
}
