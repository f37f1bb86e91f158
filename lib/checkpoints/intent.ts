// What a shell command's own text tells about the files that it will change.
import type { ShellCommand } from "../core/event.ts";
import type { Effect, Step } from "../effects/effect.ts";
import { placeOf, resolved } from "../effects/places.ts";
import { stepsOf } from "../effects/programs/programs.ts";
import { authoredBy, isReadOnly, movesHead, namedPaths, onlyReadsAndCommits } from "../effects/summary.ts";
import { type Project, treeOf } from "../project/project.ts";
import { isOutput } from "../project/regenerable.ts";
import { isInStateFolder, mayHoldSecrets } from "../secrets/files.ts";
import { isKnown, REMOTE } from "../shell/markers.ts";
import { digest } from "../store/state.ts";
import { lstat } from "../system/files.ts";
import { contains } from "../system/paths.ts";
import { attempt } from "../system/unavailable.ts";
import type { Intent, Transfer } from "./calls.ts";
import { MAX_NAMED_FILES } from "./limits.ts";
import { stashesAt } from "./stashes.ts";

const MAX_TITLE = 2_000;
const MAX_EXTRA_ROOTS = 4;

/** What a command may change; undefined if it is known to change nothing. */
export function intentOf(command: ShellCommand, project: Project): Intent | undefined {
  const steps = attempt(() => stepsOf(command));
  if (steps && isReadOnly(steps)) return undefined;
  // What follows the first line is usually the content of a file.
  const [firstLine, ...rest] = command.text.trim().slice(0, MAX_TITLE).split("\n");
  const title = firstLine + (rest.length > 0 ? " …" : "");
  if (!steps) return { kind: "shell", title, targets: [], named: [] };

  const effects = steps.flatMap((step) => step.effects);
  const has = (kind: Effect["kind"]) => effects.some((effect) => effect.kind === kind);
  const isAuthored = authoredBy(steps);
  const paths = effects.flatMap(pathsChangedBy);
  const transfers = transfersOf(steps, isAuthored);
  const credentials = transfers.filter(({ from }) => mayHoldSecrets(from) && !treeOf(project, from));
  const targets = realPaths(paths).filter((path) =>
    mayCopy(path, project) && !credentials.some(({ to }) => to === path)
  );
  const spelt = new Set(namedPaths(steps));
  const folders = effects.flatMap(foldersOf);
  return {
    kind: "shell",
    title,
    targets,
    scratch: targets.filter((path) => placeOf(path, project) === "temporary"),
    named: realPaths([...spelt]),
    matched: realPaths([...namedPaths(steps, { globs: true })].filter((path) => !spelt.has(path))),
    folders: realPaths(folders),
    extraRoots: realPaths(
      effects.flatMap((effect) => effect.kind === "delete" && effect.recursive ? effect.path : []),
    )
      .filter((path) => isPersonsFolder(path, project)).slice(0, MAX_EXTRA_ROOTS),
    written: realPaths(paths.filter(isAuthored)),
    writesOthers: effects.some((effect) => effect.kind === "write" && !isKnown(effect.path)),
    texts: knownTexts(effects),
    transfers,
    bringsCommits: (movesHead(steps) || has("discard")) && !has("stage") && !has("unstash"),
    stashes: has("stash"),
    unstashes: has("unstash"),
    stashesBefore: has("stash") || has("unstash") ? stashesAt(command.cwd) : undefined,
    onlyCommits: onlyReadsAndCommits(steps),
  };
}

/** A test for the files whose new content comes from a command's text, also those that it finds as it runs. */
export function writtenBy(command: ShellCommand): (path: string) => boolean {
  return attempt(() => authoredBy(stepsOf(command))) ?? (() => false);
}

function isLocal(path: string): boolean {
  return isKnown(path) && !path.startsWith(REMOTE) && !/^\/(dev(?!\/shm\/)|proc|sys)\//.test(path);
}

/** Each path itself, and what it leads to if it is a link. */
function realPaths(paths: readonly string[]): string[] {
  const local = [...new Set(paths)].filter(isLocal).slice(0, MAX_NAMED_FILES);
  return [...new Set(local.flatMap((path) => [resolved(path, { follow: false }), resolved(path)]))].filter(
    isLocal,
  );
}

function mayCopy(path: string, project: Project): boolean {
  return placeOf(path, project) !== "git-dir" && !isInStateFolder(path);
}

function isPersonsFolder(path: string, project: Project): boolean {
  return placeOf(path, project) === "outside" && Boolean(lstat(path)?.isDirectory) &&
    !isInStateFolder(path) &&
    !path.split("/").some(isOutput);
}

function pathsChangedBy(effect: Effect): string[] {
  if (effect.kind === "move") return [effect.path, effect.to];
  if (effect.kind === "query") return effect.file ? [effect.file] : [];
  return "path" in effect && effect.kind !== "read" && effect.kind !== "create" ? [effect.path] : [];
}

function foldersOf(effect: Effect): string[] {
  if (!("path" in effect) || effect.pattern !== undefined) return [];
  if (effect.kind === "move") return [effect.path, effect.to];
  if (effect.kind === "read") return effect.to && lstat(effect.path)?.isDirectory ? [effect.to] : [];
  return effect.kind === "delete" && effect.recursive ? [effect.path] : [];
}

function knownTexts(effects: readonly Effect[]): Record<string, string> {
  const texts: Record<string, string> = {};
  for (const effect of effects) {
    if (effect.kind === "rewrite") return {};
    if (effect.kind !== "write" || !isLocal(effect.path)) continue;
    const { text, how, path } = effect;
    const isWhole = how === "replace" || how === "empty" ||
      (how === "append" && !lstat(path) && !texts[resolved(path)]);
    if (isWhole && text !== undefined && isKnown(text)) texts[resolved(path)] = digest(text);
    else delete texts[resolved(path)];
  }
  return texts;
}

/** Where each new file's content comes from, traced back to what existed before the command. */
function transfersOf(steps: readonly Step[], isAuthored: (path: string) => boolean): Transfer[] {
  const transfers: Transfer[] = [];
  function add(source: string, target: string, how: Transfer["how"]): void {
    if (!isLocal(source) || !isLocal(target) || transfers.length >= MAX_NAMED_FILES) return;
    const from = resolved(source, { follow: how !== "moved" });
    const to = resolved(target, { follow: how !== "moved" });
    const earlier = transfers.filter((transfer) => contains(transfer.to, from));
    for (const origin of earlier) {
      const original = origin.how === "derived" ? origin.from : origin.from + from.slice(origin.to.length);
      transfers.push({ from: original, to, how: origin.how === "moved" ? how : origin.how });
    }
    if (from !== to && lstat(from)) transfers.push({ from, to, how });
  }

  const read: string[] = [];
  for (const { call, effects } of steps) {
    const isPatch = call.program === "git" && call.args.some((arg) => /^(diff|stash)$/.test(arg));
    if (isPatch && effects.length === 0) read.push(call.scope.cwd);
    for (const effect of effects) {
      if (effect.kind === "move") add(effect.path, effect.to, "moved");
      else if (effect.kind === "read" && effect.to) add(effect.path, effect.to, "copied");
      else if (effect.kind === "read") read.push(effect.path);
    }
  }
  for (const effect of steps.flatMap((step) => step.effects)) {
    if (effect.kind !== "write") continue;
    const isCopy = transfers.some(({ to }) => isLocal(effect.path) && contains(to, resolved(effect.path)));
    const isProgramOutput = !isCopy && !isAuthored(effect.path);
    for (const source of effect.from?.length ? effect.from : isProgramOutput ? read : []) {
      if (!transfers.some(({ from, to }) => from === source && to === effect.path)) {
        add(source, effect.path, "derived");
      }
    }
  }
  return transfers;
}
