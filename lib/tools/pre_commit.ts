// What a project's pre-commit config says about a tool.
import { extname } from "@std/path/posix";
import { memoized } from "../system/memoized.ts";
import { below } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import { configText, nearest } from "./locate.ts";

interface Filter {
  readonly files?: string;
  readonly exclude?: string;
}

interface Hook extends Filter {
  readonly id?: string;
  readonly args?: readonly unknown[];
  readonly types_or?: readonly string[];
}

/** pre-commit's names for file types, where they are not the extension. */
const TYPES: Readonly<Record<string, string>> = {
  py: "python",
  js: "javascript",
  mjs: "javascript",
  cjs: "javascript",
  md: "markdown",
  yml: "yaml",
  ipynb: "jupyter",
};

const textIn = (folder: string) => configText(`${folder}/.pre-commit-config.yaml`);

const configIn = memoized(async (folder: string) => {
  const { load } = await import("js-yaml");
  return attempt(() => load(textIn(folder))) as (Filter & { repos?: { hooks?: Hook[] }[] }) | undefined;
});

/** Whether a folder's pre-commit config runs a hook whose id matches. It is quick, since it parses no YAML. */
export function preCommitRuns(folder: string, id: string): boolean {
  return textIn(folder) !== "" &&
    new RegExp(String.raw`^[^#\n]*\bid: *["']?(${id})["']? *(#|,|\}|\r?$)`, "m").test(textIn(folder));
}

/** A Python regular expression in verbose form, as an ordinary one. */
export function withoutVerbosity(pattern: string): string {
  return pattern.replace("(?x)", "").replace(/(?<!\\)#.*|(?<!\\)\s/g, "");
}

/** The flags that pre-commit gives a tool for a file; undefined if it keeps the file from the tool. */
export async function preCommitFlags(path: string, id: string): Promise<string[] | undefined> {
  const folder = nearest(path, (folder) => preCommitRuns(folder, id));
  const config = folder ? await configIn(folder) : undefined;
  const hooks = attempt(() =>
    config!.repos!.flatMap(({ hooks = [] }) => hooks).filter((hook) =>
      new RegExp(`^(${id})$`).test(`${hook.id}`)
    )
  );
  if (!folder || !hooks?.length) return [];
  const matches = (pattern: string) =>
    attempt(() =>
      new RegExp(pattern.includes("(?x)") ? withoutVerbosity(pattern) : pattern).test(below(folder, path)!)
    );
  const takes = ({ files, exclude }: Filter) =>
    !(files && matches(files) === false) && !(exclude && matches(exclude));
  const type = extname(path).slice(1);
  const serving = hooks.filter((hook) =>
    takes(config!) && takes(hook) && (hook.types_or?.includes(TYPES[type] ?? type) ?? true)
  );
  return serving.length > 0 ? serving.flatMap(({ args = [] }) => args.map(String)) : undefined;
}
