// The one masker: for tool output, Tenter's own messages, the log and the commit gate. It stores nothing.
import type { Configs } from "../config/config.ts";
import { looseningsOf } from "../config/protection.ts";
import { type Project, treeOf } from "../project/project.ts";
import { textOf } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { mayHoldSecrets } from "./files.ts";
import { type NamedValue, secretsOf, valuesInFile } from "./known_values.ts";
import { type JudgeName, nameJudge } from "./names.ts";
import { type SecretMatch, shapesIn } from "./shapes.ts";
import { secretFilesFor } from "./sources.ts";
import { valuesIn } from "./value_search.ts";

export interface Masker {
  /** The secrets in a text, in order and without overlaps. */
  find(text: string): SecretMatch[];
  /** The text with `[hidden:NAME]` in place of each secret. */
  mask(text: string): string;
  /** Whether a mask with this name stands for a value that the masker knows. */
  knows(name: string): boolean;
  /** A masker that also knows the values in a file, if that is one that may hold secrets. */
  including(path: string): Masker;
  readonly judgeName: JudgeName;
}

/** What a masker learns its values from. A hook's context has all of it. */
export interface MaskerSources {
  readonly project: Project;
  readonly configs: Configs;
  readonly cwd: string;
}

const STRENGTH = { value: 2, format: 1, guess: 0 };

const maskers = new Map<string, Masker>();

/** The masker of a project. It reads the secret files when it is first used, once per process. */
export function maskerFor({ project, configs, cwd }: MaskerSources): Masker {
  if (!maskers.has(project.root)) {
    const judgeName = nameJudge(configuredNames(configs));
    const load = () => {
      const roots = [treeOf(project, cwd) ?? project.root, project.start, project.root];
      const inFiles = secretFilesFor({ roots, cwd }).flatMap((path) => valuesAt(path, judgeName));
      return [...inFiles, ...secretsInEnvironment(judgeName)];
    };
    maskers.set(project.root, createMasker(load, judgeName));
  }
  return maskers.get(project.root)!;
}

function configuredNames(configs: Configs): { add: string[]; exempt?: string[] } {
  const add = [configs.user, configs.project].flatMap((config) => config["mask-secrets"]?.names ?? []);
  return { add, exempt: looseningsOf(configs, "mask-secrets").exempt };
}

function valuesAt(path: string, judgeName: JudgeName): NamedValue[] {
  const text = textOf(path);
  return text ? valuesInFile({ path, text }, judgeName) : [];
}

/** The agent's shell has this process's environment too. */
function secretsInEnvironment(judgeName: JudgeName): NamedValue[] {
  return Object.entries(Deno.env.toObject()).flatMap(([name, value]) =>
    secretsOf({ name, value }, judgeName)
  );
}

/** A masker for the values that `load` gives, and for shapes. */
export function createMasker(load: () => readonly NamedValue[], judgeName: JudgeName): Masker {
  let values: readonly NamedValue[] | undefined;
  const loaded = () => values ??= load();
  const secrets = () => loaded().filter(({ isPublic }) => !isPublic);

  function find(text: string): SecretMatch[] {
    if (text.length < 6) return [];
    const published = new Set(loaded().filter(({ isPublic }) => isPublic).map(({ value }) => value));
    const shapes = shapesIn(text, judgeName).filter(({ start, end }) =>
      !published.has(text.slice(start, end))
    );
    return withoutOverlaps([...valuesIn(text, secrets()), ...shapes]);
  }

  const masker: Masker = {
    find,
    mask: (text) => replaceMatches(text, find(text), ({ name }) => maskOf(name)),
    knows: (name) => secrets().some((secret) => maskOf(secret.name) === maskOf(name)),
    including: memoized((path: string) =>
      mayHoldSecrets(path)
        ? createMasker(() => [...valuesAt(path, judgeName), ...loaded()], judgeName)
        : masker
    ),
    judgeName,
  };
  return masker;
}

/** What stands in place of a secret. It needs no quoting in JSON or in a string of any language. */
export function maskOf(name: string): string {
  return `[hidden:${name.replace(/[^\w.-]/g, "_")}]`;
}

/** The name in each mask that a text holds. */
export function maskNamesIn(text: string): string[] {
  if (!text.includes("[hidden:")) return [];
  return [...text.matchAll(/\[hidden:([\w.-]{1,200})\\?\]/g)].map(([, name]) => name);
}

/** A text with something else in place of each match. */
export function replaceMatches(
  text: string,
  matches: readonly SecretMatch[],
  replacement: (match: SecretMatch) => string,
): string {
  const pieces = matches.map((match, index) =>
    text.slice(matches[index - 1]?.end ?? 0, match.start) + replacement(match)
  );
  return pieces.join("") + text.slice(matches.at(-1)?.end ?? 0);
}

/** Matches that overlap become one, which has the name of the surest. */
function withoutOverlaps(matches: SecretMatch[]): SecretMatch[] {
  const merged: SecretMatch[] = [];
  for (const match of matches.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || match.start >= last.end) merged.push(match);
    else {
      const surest = STRENGTH[match.evidence] > STRENGTH[last.evidence] ? match : last;
      merged[merged.length - 1] = { ...surest, start: last.start, end: Math.max(last.end, match.end) };
    }
  }
  return merged;
}
