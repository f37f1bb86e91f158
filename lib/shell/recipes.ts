// What Makefiles and justfiles have in common: named tasks that are lines of shell.
import type { ScriptSource } from "./scope.ts";

/** One line of a recipe, or a whole recipe that is a script, with the file's variables filled in. */
export interface RecipeCommand {
  readonly target: string;
  readonly text: string;
  readonly cwd: string;
  readonly source: ScriptSource;
  /** What the file exports. */
  readonly env: Readonly<Record<string, string>>;
  /** Variables may come from a file that is not read, such as `.env`. */
  readonly opaque: boolean;
  /** Its `$1` and so on. */
  readonly args?: readonly string[];
  /** The program that the text is for, where that is no shell. */
  readonly interpreter?: string;
}

export interface Recipes {
  readonly targets: readonly string[];
  /** What would run for these words of the command line, prerequisites included. With none, the default. */
  commandsOf(goals: readonly string[]): RecipeCommand[];
}

/** What reading such a file may look at. Nothing is ever run. */
export interface RecipeSurroundings {
  /** Where the recipes run; by default, beside the file. */
  readonly cwd?: string;
  /** Where the command was typed, for the recipes that stay there. */
  readonly typedIn?: string;
  /** Variables from the command line. */
  readonly variables?: Readonly<Record<string, string>>;
  readonly environment?: (name: string) => string | undefined;
  /** A file's text. Undefined for one that is missing or may not be read. */
  readonly read?: (path: string) => string | undefined;
  /** What shell text would print, as far as that can be known. */
  readonly outputOf?: (text: string, source: ScriptSource) => string;
}
