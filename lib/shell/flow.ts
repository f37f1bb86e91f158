// The states that the shell may be in after a command, and how too many of them become few without losing a value.
import { TOO_MANY } from "./markers.ts";
import { type Binding, bindingOf, type Scope, valuesOf, withBinding } from "./scope.ts";

const MAX_STATES = 8;
const MAX_FOLDERS = 32;
const MAX_CHOICES = 200;

/** The states after a command, by how it ended. With `certain`, an empty side cannot happen at all. */
export interface Flow {
  readonly ok: readonly Scope[];
  readonly failed: readonly Scope[];
  readonly certain?: boolean;
}

/** The flow of a command that is not expected to fail. With no state, nothing runs after it. */
export function succeeding(...ok: Scope[]): Flow {
  return { ok, failed: [] };
}

/** The flow of a command that may succeed or fail. */
export function eitherWay(scope: Scope): Flow {
  return { ok: [scope], failed: [scope] };
}

/** The flow of a test whose result is known, or with `undefined` is not. */
export function tested(scope: Scope, holds: boolean | undefined): Flow {
  if (holds === undefined) return eitherWay(scope);
  return { ok: holds ? [scope] : [], failed: holds ? [] : [scope], certain: true };
}

export function negated(flow: Flow): Flow {
  return { ...flow, ok: flow.failed, failed: flow.ok };
}

export function statesOf({ ok, failed }: Flow): Scope[] {
  return distinct([...ok, ...failed]);
}

/** The flow of running any one of several things. */
export function merged(flows: readonly Flow[]): Flow {
  if (flows.length === 1) return flows[0];
  return {
    ok: distinct(flows.flatMap(({ ok }) => ok)),
    failed: distinct(flows.flatMap(({ failed }) => failed)),
    certain: flows.length > 0 && flows.every(({ certain }) => certain),
  };
}

/** Each state once. Many are joined. */
export function distinct(scopes: readonly Scope[]): Scope[] {
  const all = scopes.length > 1 ? [...new Set(scopes)] : [...scopes];
  return all.length > MAX_STATES ? joinedByFolder(all) : all;
}

/** One state for each folder. */
export function joinedByFolder(scopes: readonly Scope[]): Scope[] {
  const all = [...Map.groupBy(scopes, ({ cwd }) => cwd).values()].map(joined);
  if (all.length <= MAX_FOLDERS) return all;
  return [...all.slice(0, MAX_FOLDERS - 1), { ...joined(all.slice(MAX_FOLDERS - 1)), cwd: TOO_MANY }];
}

/** One state in which each variable has, as its choices, the values that it has in any of these. */
function joined(scopes: readonly Scope[]): Scope {
  if (scopes.length === 1) return scopes[0];
  const { shared, changed } = divergenceOf(scopes.map(({ bindings }) => bindings));
  let result: Scope = {
    ...scopes[0],
    bindings: shared,
    opaque: scopes.some(({ opaque }) => opaque),
    exitsOnError: scopes.every(({ exitsOnError }) => exitsOnError),
  };
  for (const name of changed) {
    const all = scopes.flatMap((scope) => bindingOf(scope, name)?.choices ?? [valuesOf(scope, name)]);
    const choices = [...new Map(all.map((values) => [JSON.stringify(values), values])).values()];
    const isTooMany = choices.length > MAX_CHOICES || choices.some(([value]) => value === TOO_MANY);
    if (choices.length === 1) result = withBinding(result, { name, values: choices[0] });
    else result = withBinding(result, { name, values: [TOO_MANY], choices: isTooMany ? undefined : choices });
  }
  return { ...result, hasChoices: true };
}

/** The newest binding that all the lists have, and the variables that any of them set after it. */
function divergenceOf(lists: readonly (Binding | undefined)[]): { shared?: Binding; changed: Set<string> } {
  const changed = new Set<string>();
  let heads = lists;
  while (heads.some((head) => head !== heads[0])) {
    const longest = Math.max(...heads.map((head) => head?.count ?? 0));
    heads = heads.map((head) => {
      if (head?.count !== longest) return head;
      changed.add(head.name);
      return head.older;
    });
  }
  return { shared: heads[0], changed };
}

/** The states in which each of these variables has one of its choices. */
export function choose(scope: Scope, names: ReadonlySet<string>): Scope[] {
  let scopes = [scope];
  for (const name of names) {
    const choices = bindingOf(scope, name)?.choices;
    // A variable for which no choice is made stays marked as having too many values.
    if (!choices || scopes.length * choices.length > MAX_CHOICES) continue;
    scopes = scopes.flatMap((next) => choices.map((values) => withBinding(next, { name, values })));
  }
  return scopes;
}
