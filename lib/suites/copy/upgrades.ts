// The copy shares the project's installed packages. After an upgrade, what it broke would fail there too, and look old.
import { textOf } from "../../system/files.ts";
import { shown } from "../../system/paths.ts";
import { linesOf } from "../../system/text.ts";
import { LANGUAGES } from "../runners/runners.ts";
import { without } from "../sameness.ts";
import type { Language } from "../suite.ts";
import { type Move, movedPath } from "./links.ts";

/** Why the runs of one language's programs in a copy may reach current code. */
export interface Doubt {
  readonly language: Language;
  readonly reason: string;
}

/** A doubt for each changed file that no longer asks for a version that it asked for. Adding a package is none. */
export function upgradesIn(differing: readonly string[], move: Move): Doubt[] {
  return LANGUAGES.flatMap((language) =>
    (language.installedFrom ?? []).flatMap(({ files, lines }) => {
      const linesIn = (path: string) =>
        linesOf(textOf(path, Infinity) ?? "").map((line) => line.trim().replace(/,$/, "")).filter((line) =>
          lines.test(line)
        );
      const upgraded = differing.find((path) =>
        files.test(path) && without(linesIn(movedPath(path, move)), linesIn(path)).length > 0
      );
      if (!upgraded) return [];
      return {
        language,
        reason: `the installed packages may be those of the changed ${shown(upgraded, move.from)}`,
      };
    })
  );
}
