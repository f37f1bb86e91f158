// The copy shares the project's installed packages. After an upgrade, what it broke would fail there too, and look old.
import { textOf } from "../../system/files.ts";
import { below, contains, shown } from "../../system/paths.ts";
import { linesOf } from "../../system/text.ts";
import { without } from "../../system/without.ts";
import { LANGUAGES } from "../runners/runners.ts";
import type { Language } from "../suite.ts";
import { type Move, movedPath } from "./links.ts";

/** Why the runs of one language's programs in a copy may reach current code. */
export interface Doubt {
  readonly language: Language;
  readonly reason: string;
  /** The file that raises it. Without one, it holds everywhere. */
  readonly path?: string;
  /** Only other people's packages may be newer. The project's own code is the earlier one. */
  readonly isUpgrade?: boolean;
}

/** Documentation sites and examples have packages of their own, which nothing outside them imports. */
export function holdsFor({ path }: Doubt, { root, folder }: { root: string; folder: string }): boolean {
  const apart = /^(.*\/)?(docs?|examples?|website)(?=\/)/.exec(below(root, path ?? root) ?? "")?.[0];
  return !apart || contains(`${root}/${apart}`, folder);
}

/** A doubt for each changed file that no longer asks for a version that it asked for. Adding a package is none. */
export function upgradesIn(differing: readonly string[], move: Move): Doubt[] {
  return LANGUAGES.flatMap((language) =>
    (language.installedFrom ?? []).flatMap(({ files, lines, isOwnCode }) => {
      const linesIn = (path: string) =>
        linesOf(textOf(path, Infinity) ?? "").map((line) => line.trim().replace(/,$/, "")).filter((line) =>
          lines.test(line)
        );
      const upgraded = differing.filter((path) =>
        files.test(path) && without(linesIn(movedPath(path, move)), linesIn(path)).length > 0
      );
      return upgraded.map((path) => ({
        language,
        path,
        isUpgrade: !isOwnCode,
        reason: `the installed packages may be those of the changed ${shown(path, move.from)}`,
      }));
    })
  );
}
