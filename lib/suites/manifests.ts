// A manifest that does not parse would hide its suite, so it is a result of its own.
import { basename } from "@std/path/posix";
import { stat, textOf } from "../system/files.ts";
import { syntaxProblem } from "../system/json.ts";
import { contains, parentOf, shown } from "../system/paths.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { tomlFile } from "../tools/documents.ts";
import { isProjectsOwn } from "./layout.ts";
import { ownFiles } from "./packages.ts";
import type { SuiteResult } from "./result.ts";
import { LANGUAGES } from "./runners/runners.ts";

/** A failure for each manifest that the change leaves unparsable, and "unchecked" for a broken one above it. */
export async function checkManifests(paths: readonly string[], root: string): Promise<SuiteResult[]> {
  const names = new Set(LANGUAGES.flatMap(({ manifests }) => manifests));
  const manifests = [...paths, ...await ownFiles(root)].filter((path) => names.has(basename(path)));
  const results: SuiteResult[] = [];
  for (const path of new Set(manifests)) {
    const folder = parentOf(path);
    if (!isProjectsOwn(path, root) || !stat(path) || !paths.some((changed) => contains(folder, changed))) {
      continue;
    }
    const problem = await syntaxErrorIn(path);
    if (!problem) continue;
    const label = shown(path, root);
    const about = { label, folder, origin: "detected" } as const;
    const message = `${label} has a syntax error, so its tests cannot run: ${problem}`;
    const failures = [{ key: `manifest\n${path}`, suite: label, name: "", message }];
    results.push(
      paths.includes(path)
        ? { ...about, kind: "failed", failures, oldFailures: [] }
        : { ...about, kind: "unchecked", error: new Unavailable(message, "setup") },
    );
  }
  return results;
}

async function syntaxErrorIn(path: string): Promise<string | undefined> {
  if (path.endsWith(".toml")) return await tomlFile(path).then(() => undefined, reasonOf);
  if (!/\.jsonc?$/.test(path)) return undefined;
  const text = textOf(path) ?? "";
  const isStrict = path.endsWith("/package.json");
  return isStrict && !text.trim() ? "it is empty" : syntaxProblem(text, { lenient: !isStrict });
}
