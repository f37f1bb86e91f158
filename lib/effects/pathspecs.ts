import { repositoryOf } from "../git/repository.ts";
import { isKnown } from "../shell/markers.ts";
import { glob } from "../system/glob.ts";
import { absolute, contains } from "../system/paths.ts";
import { resolved } from "./places.ts";

/** A test for the absolute paths that git's pathspecs cover. None, or an unknown one, covers everything. */
export function coveredBy(
  { cwd, pathspecs }: { cwd: string; pathspecs: readonly string[] },
): (path: string) => boolean {
  const base = resolved(cwd);
  const specs = pathspecs.map((spec) => {
    const [, magic = "", pattern] = /^(:\(.*?\)|:[/!^]*)?(.*)$/s.exec(spec)!;
    const fromRoot = /^:.?\/|top/.test(magic);
    const full = absolute(fromRoot ? repositoryOf(base)?.root ?? base : base, pattern || ".");
    const matches = /[*?[]/.test(pattern) ? glob(full, { acrossFolders: true }) : () => false;
    const real = resolved(full, { follow: false });
    const excludes = /[!^]|exclude/.test(magic);
    return {
      excludes,
      covers: (path: string) => (isKnown(spec) ? contains(real, path) || matches(path) : !excludes),
    };
  });
  const wanted = specs.filter(({ excludes }) => !excludes);
  const excluded = specs.filter(({ excludes }) => excludes);
  return (path) =>
    (wanted.length === 0 || wanted.some(({ covers }) => covers(path))) &&
    !excluded.some(({ covers }) => covers(path));
}
