import { entriesOf, lstat, stat } from "../system/files.ts";
import { glob } from "../system/glob.ts";
import { absolute } from "../system/paths.ts";

const MAX_ENTRIES = 50_000;

/** Text that matches only itself in a pattern. */
export function escaped(text: string): string {
  return text.replace(/[\\*?[\]()|!+@]/g, "\\$&");
}

/** Whether a pattern has a wildcard that is not escaped. */
export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[.+\]|[!+@]\(/.test(pattern.replace(/\\./gs, ""));
}

/** The existing paths that a shell pattern matches, spelt as the pattern is; undefined if there are too many. */
export function expandGlob(
  pattern: string,
  { cwd, hidden }: { cwd: string; hidden: boolean },
): string[] | undefined {
  let budget = MAX_ENTRIES;
  const listed = (prefix: string) => {
    const entries = budget > 0 ? entriesOf(absolute(cwd, prefix || ".")) : [];
    budget -= entries.length;
    return entries;
  };
  const visible = (name: string, segment: string) => hidden || name[0] !== "." || segment[0] === ".";
  const nested = (prefix: string): string[] => {
    const folders = listed(prefix).filter(({ name, isDirectory }) => isDirectory && visible(name, ""));
    return [prefix, ...folders.flatMap(({ name }) => nested(`${prefix}${name}/`))];
  };

  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const prefixes = index === 0 ? paths : paths.map((path) => `${path}/`);
    if (!hasWildcard(segment)) paths = prefixes.map((prefix) => prefix + segment.replace(/\\(.)/gs, "$1"));
    // Zsh, and bash with globstar, go to any depth. That covers what plain bash matches.
    else if (segment === "**" && !pattern.endsWith("**")) {
      paths = prefixes.flatMap(nested).map((path) => `${path}.`);
    } else {
      const matches = glob(segment);
      paths = prefixes.flatMap((prefix) =>
        listed(prefix).filter(({ name }) => visible(name, segment) && matches(name)).map(({ name }) =>
          prefix + name
        )
      );
    }
  }
  const exists = (path: string) =>
    path.endsWith("/") ? stat(absolute(cwd, path))?.isDirectory : lstat(absolute(cwd, path));
  return budget > 0 ? paths.filter(exists) : undefined;
}
