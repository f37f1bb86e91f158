// The hooks in a project's pre-commit config, and the files that each is given.
import { extname } from "@std/path/posix";
import { below } from "../system/paths.ts";
import { PRE_COMMIT_CONFIG } from "./catalog/catalog.ts";
import { itemsOf, textsOf, unreadableConfig, valueAt, yamlFile } from "./documents.ts";
import { pythonRegExp } from "./python_regexp.ts";

export interface PreCommitHook {
  readonly id: string;
  /** The command, where the config spells it out. */
  readonly entry?: string;
  readonly args: readonly string[];
  /** Whether pre-commit gives it a file. Throws if a pattern cannot be read. Absent if it is given none. */
  readonly takes?: (path: string) => boolean;
}

/** pre-commit's names for file types, where they are not the extension. Only shell scripts come without one. */
const TYPES: Readonly<Record<string, string>> = {
  "": "shell",
  sh: "shell",
  bash: "shell",
  py: "python",
  js: "javascript",
  mjs: "javascript",
  cjs: "javascript",
  mts: "ts",
  cts: "ts",
  md: "markdown",
  yml: "yaml",
  ipynb: "jupyter",
  rs: "rust",
};

/** The hooks of a folder's pre-commit config. */
export async function preCommitHooks(folder: string): Promise<PreCommitHook[]> {
  const file = `${folder}/${PRE_COMMIT_CONFIG}`;
  const config = await yamlFile(file);

  function passesPatterns(filter: unknown, path: string): boolean {
    const matches = (pattern: string) => pythonRegExp(pattern).test(below(folder, path) ?? path);
    try {
      return textsOf(valueAt(filter, "files")).every(matches) &&
        !textsOf(valueAt(filter, "exclude")).some(matches);
    } catch (error) {
      throw unreadableConfig(file, error);
    }
  }

  const hooks = itemsOf(valueAt(config, "repos")).flatMap((repo) => itemsOf(valueAt(repo, "hooks")));
  return hooks.map((hook) => ({
    id: String(valueAt(hook, "id")),
    entry: textsOf(valueAt(hook, "entry"))[0],
    args: itemsOf(valueAt(hook, "args")).map(String),
    takes: valueAt(hook, "pass_filenames") === false
      ? undefined
      : (path) => passesPatterns(config, path) && passesPatterns(hook, path) && passesTypes(hook, path),
  }));
}

function passesTypes(hook: unknown, path: string): boolean {
  const extension = extname(path).slice(1);
  const isOwn = (type: string) => ["file", "text", extension, TYPES[extension]].includes(type);
  const anyOf = textsOf(valueAt(hook, "types_or"));
  return textsOf(valueAt(hook, "types")).every(isOwn) && (anyOf.length === 0 || anyOf.some(isOwn)) &&
    !textsOf(valueAt(hook, "exclude_types")).some(isOwn);
}
