// The type checkers that keep running out of time, and so run only at commits. It outlasts the conversation.
import { repositoryOf } from "../git/repository.ts";
import { lastingState, stateKey } from "../store/state.ts";

const MAX_OVERRUNS = 2;

interface Overruns {
  readonly repository: string;
  readonly label: string;
  readonly count: number;
  /** The largest budget that it overran. */
  readonly seconds: number;
}

const OVERRUNS = stateKey<Overruns>("checker overruns");

/** A checker in one package of a working tree: its label is "mypy in api". */
interface Subject {
  readonly root: string;
  readonly label: string;
}

function repositoryAt(root: string): string {
  return repositoryOf(root)?.commonDir ?? root;
}

/** Whether a checker has overrun a budget of this many seconds twice. */
export function isTooSlow({ root, label }: Subject, seconds: number): boolean {
  return slowCheckers(root, seconds).includes(label);
}

/** The labels of a repository's checkers that the stop gate leaves out, given its budget. */
export function slowCheckers(root: string, budget: number): string[] {
  return lastingState().all(OVERRUNS)
    .filter(({ repository, count, seconds }) =>
      repository === repositoryAt(root) && count >= MAX_OVERRUNS && seconds >= budget
    ).map(({ label }) => label);
}

export function recordOverrun({ root, label }: Subject, seconds: number): void {
  const repository = repositoryAt(root);
  const key = OVERRUNS(repository, label);
  const known = lastingState().get(key);
  const count = (known?.count ?? 0) + 1;
  lastingState().put(key, { repository, label, count, seconds: Math.max(seconds, known?.seconds ?? 0) });
}

/** Notes a run that was quick enough for the stop gate, as one is once its cache is warm. */
export function forgetOverruns({ root, label }: Subject): void {
  const key = OVERRUNS(repositoryAt(root), label);
  const known = lastingState().get(key);
  if (known?.count) lastingState().put(key, { ...known, count: 0, seconds: 0 });
}
