import { withProjectProgram } from "../lib/tools/locate.ts";
import { stateKey } from "../lib/store/state.ts";
import { sectionOf } from "../lib/config/config.ts";
import { type Entry, type Status, statusOf } from "../lib/git/git.ts";
import { operationOf, repositoryOf } from "../lib/git/repository.ts";
import type { Context } from "../lib/core/hook.ts";
import type { Outcome } from "../lib/core/outcome.ts";
import { shown } from "../lib/system/paths.ts";
import { run } from "../lib/system/process.ts";
import { capped, clipped, oneLine, plain } from "../lib/system/text.ts";
import { reasonOf } from "../lib/system/unavailable.ts";

const MAX_CHARACTERS = 999;
const COMMAND_SECONDS = 2;
const LAST_SENT = stateKey<string>("repo context")();

/** Gives Claude the state of the repository with a prompt, whenever that differs from what it last got. */
export default async function repoContext(
  { event, state, cwd, configs }: Context<"prompt" | "compacted">,
): Promise<Outcome[]> {
  // Compaction may have dropped what Claude got.
  if (event.kind === "compacted") {
    state.put(LAST_SENT, "");
    return [];
  }
  const repository = repositoryOf(cwd);
  if (!repository) return [];
  const commands = sectionOf(configs, "repo-context").commands ?? [];
  const [status, ...outputs] = await Promise.all([
    statusOf(repository.root),
    ...commands.map((argv) => outputOf(argv, configs.root)),
  ]);

  const own = describe(status, operationOf(repository));
  const share = Math.floor((MAX_CHARACTERS - own.length) / Math.max(1, outputs.length)) - 1;
  const parts = [own, ...outputs.map((output) => clipped(output, Math.max(1, share)))];
  const text = clipped(parts.join("\n"), MAX_CHARACTERS);

  if (state.get(LAST_SENT) === text) return [];
  state.put(LAST_SENT, text);
  return [{ kind: "advise", text }];
}

function describe({ head, branch, upstream, ahead, behind, entries }: Status, operation?: string): string {
  const position = [
    branch ? `branch ${clipped(branch, 60)}` : `detached HEAD at ${head?.slice(0, 7)}`,
    !head && "no commit yet",
    upstream && `${ahead} ahead of and ${behind} behind ${clipped(upstream, 60)}`,
    operation && `a ${operation} is in progress`,
  ];
  // Conflicts first: they matter most, and must not be among the rest.
  const files = entries.toSorted((a, b) => +(b.kind === "unmerged") - +(a.kind === "unmerged")).map(lineOf);
  return [
    `Git: ${position.filter(Boolean).join(", ")}.`,
    files.length > 0 ? "Changed files:" : "No uncommitted changes.",
    ...capped(files, 10),
  ].join("\n");
}

function lineOf({ path, kind, staged, unstaged }: Entry): string {
  const letters = kind === "untracked" ? "??" : (staged + unstaged).replaceAll(".", " ");
  const name = shown(path, "/");
  return `${letters} ${name.length > 60 ? `…${name.slice(-59)}` : name}`;
}

async function outputOf(argv: readonly string[], cwd: string): Promise<string> {
  const output = await run(withProjectProgram(argv, cwd), {
    cwd,
    seconds: COMMAND_SECONDS,
    killOrphans: true,
  })
    .then(
      ({ code, stdout, stderr }) => (code === 0 ? stdout : `exit ${code}: ${stderr || stdout}`),
      reasonOf,
    );
  return `$ ${oneLine(argv.join(" "), 60)}\n${plain(output.slice(0, 4 * MAX_CHARACTERS)).trim()}`;
}
