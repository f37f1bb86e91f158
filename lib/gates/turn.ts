// What the working tree was when a turn began, and which files have changed since.
import type { FinishedEdit } from "../core/event.ts";
import { statusOf } from "../git/git.ts";
import { incomingOf, repositoryOf } from "../git/repository.ts";
import type { Context } from "../core/hook.ts";
import { type Project, treeOf } from "../project/project.ts";
import { isSecret } from "../secrets/files.ts";
import type { State } from "../store/state.ts";
import { lstat, realPath, textOf } from "../system/files.ts";
import { absolute, parentOf } from "../system/paths.ts";
import { reasonOf } from "../system/unavailable.ts";

type Candidate = { path: string; deleted?: boolean; before?: string | null };

/** How much of the person's uncommitted text is kept as a baseline. */
const MAX_NOTED_BYTES = 32 << 20;

export interface Turn {
  readonly id: string;
  readonly start: number;
  /** The working tree that was noted, with its HEAD and its dirty files. */
  readonly root?: string;
  readonly head?: string;
  readonly dirty: Readonly<Record<string, { readonly stamp: string; readonly text?: string }>>;
  /** Why git gave no answer. */
  readonly fault?: string;
}

/** A file that Claude changed with Edit, Write or NotebookEdit, as it was before the turn's first such change. */
interface Edited {
  readonly path: string;
  readonly before?: string | null;
}

/** The changed files of one working tree. */
interface TreeChanges {
  readonly root: string;
  readonly commits: readonly string[];
  readonly candidates: readonly Candidate[];
  /** Changed, with no earlier text to compare with. */
  readonly unknown: readonly string[];
}

export interface TurnChanges {
  readonly trees: readonly TreeChanges[];
  readonly edited: ReadonlyMap<string, Edited>;
}

/** Whether a file's name is that of a linter's or formatter's settings. */
export function isLintConfig(path: string): boolean {
  return /\/(\.?ruff\.toml|pyproject\.toml|\.?biome\.jsonc?|(eslint|prettier)\.config\.\w+|\.(eslint|prettier)(rc(\.\w+)?|ignore)|\.pre-commit-config\.yaml|\.flake8|\.?mypy\.ini)$/
    .test(path);
}

function stampOf(path: string): string {
  const info = lstat(path);
  return info ? `${info.size} ${info.mtime?.getTime()}` : "absent";
}

/** The root of the project's repository that holds a path. */
function rootIn(project: Project, path: string): string | undefined {
  const root = repositoryOf(path)?.root;
  return root && treeOf(project, root) && root;
}

export function currentTurn(state: State): Turn | undefined {
  return state.get(["turn"]);
}

/** Notes the start of a turn. It costs one `git status`, and touches nothing in the repository. */
export async function noteTurn(context: Context): Promise<void> {
  const start = Date.now();
  const turn = { id: `${start}-${Deno.pid}`, start, dirty: {} as Record<string, Turn["dirty"][string]> };
  // Apart from the turn, which can be large and which an edit has no need to read.
  context.state.put(["turn id"], turn.id);
  const root = rootIn(context.project, context.cwd);
  try {
    const { head, entries } = root ? await statusOf(root) : { head: undefined, entries: [] };
    const tools = entries.length > 0 ? await import("../tools/toolset.ts") : undefined;
    let room = MAX_NOTED_BYTES;
    for (const path of entries.map(({ path }) => absolute(root!, path))) {
      const checked = !isSecret(path) &&
        (isLintConfig(path) || !tools!.isEmpty(await tools!.toolsetOf(path, context)));
      const text = checked ? textOf(path, room) : undefined;
      room -= text?.length ?? 0;
      turn.dirty[path] = { stamp: stampOf(path), text };
    }
    context.state.put(["turn"], { ...turn, head, root });
  } catch (error) {
    context.state.put(["turn"], { ...turn, fault: reasonOf(error) });
  }
}

/** Notes a file that Claude's own tools changed. */
export function noteEdit(edit: FinishedEdit, { project, state }: Context): void {
  const path = realPath(edit.path);
  const turn = state.get<string>(["turn id"]);
  const key = [`edited ${turn}`, path] as const;
  if (!turn || !treeOf(project, path) || state.get(key)) return;
  const { created, original } = edit;
  state.claim(key, { path, before: isSecret(path) ? undefined : created ? null : original } satisfies Edited);
}

/** The files that differ both from the start of the turn and from HEAD, in each working tree that Claude was in. */
export async function changesSince(turn: Turn, { cwd, project, state }: Context): Promise<TurnChanges> {
  const edited = new Map(state.all<Edited>(`edited ${turn.id}`).map((edit) => [edit.path, edit]));
  const rootOf = (path: string) => (turn.fault ? undefined : rootIn(project, path));
  const byRoot = Map.groupBy(edited.values(), ({ path }) => rootOf(parentOf(path)));
  const loose = (byRoot.get(undefined) ?? []).map((edit) => ({ ...edit, deleted: !lstat(edit.path) }));
  const trees: TreeChanges[] = [{ root: project.root, commits: [], candidates: loose, unknown: [] }];

  const roots = new Set([turn.root, rootOf(cwd), ...byRoot.keys()]);
  for (const root of roots) {
    const repository = root && repositoryOf(root);
    if (!repository || repository.root !== root) continue;
    const { head, entries } = await statusOf(root);
    const noted = root === turn.root;
    for (const { path, kind, blob } of entries) {
      // A submodule with changes shows as one entry.
      if (kind === "tracked" && !blob) roots.add(absolute(root, path));
    }
    const vanished = noted ? Object.keys(turn.dirty).filter((path) => !lstat(path)) : [];
    const [candidates, unknown] = [[] as Candidate[], [] as string[]];
    for (const path of new Set([...entries.map(({ path }) => absolute(root, path)), ...vanished])) {
      const [info, old] = [lstat(path), turn.dirty[path]];
      const changed = noted
        ? old?.stamp !== stampOf(path)
        : edited.has(path) || (info?.mtime?.getTime() ?? 0) >= turn.start;
      if (!changed || (info && !info.isFile)) continue;
      const before = old?.text ?? (old || !noted ? edited.get(path)?.before : undefined);
      if (old && old.stamp !== "absent" && before === undefined) unknown.push(path);
      else candidates.push({ path, before, deleted: !info });
    }
    // What a checkout, a pull or a merge brought in is a baseline too.
    const baselines = new Set([noted ? turn.head : head, head, ...incomingOf(repository)]);
    const commits = [...baselines].filter((commit) => commit !== undefined);
    trees.push({ root, commits, candidates, unknown });
  }
  return { trees: trees.filter(({ candidates, unknown }) => candidates.length + unknown.length > 0), edited };
}
