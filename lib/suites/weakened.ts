// What a change does to the tests themselves: skips them, expects them to fail, deletes them or runs them differently.
import { textOf } from "../system/files.ts";
import { shown } from "../system/paths.ts";
import { capped } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";
import { without } from "../system/without.ts";

/** A file before and after. A new file has no text before, and a deleted one is empty after. */
interface ChangedText {
  readonly path: string;
  readonly befores: readonly string[];
  readonly after: string;
}

/** How one language writes tests. The last group that matched in `test` is the test's name. */
interface TestSyntax {
  readonly files: RegExp;
  readonly test: RegExp;
  /** A class or group, which can carry a mark too. */
  readonly group?: RegExp;
  readonly skip: RegExp;
  readonly expectFailure: RegExp;
  /** A mark that stands on the lines before its test. */
  readonly leading?: RegExp;
}

const SYNTAXES: readonly TestSyntax[] = [
  {
    files: /\/(test[^/]*|[^/]*_test|conftest)\.py$/,
    test: /^\s*(?:async )?def (test\w*)/,
    group: /^\s*class (\w+)/,
    skip: /^[^#]*(\bmark\.skip|\bpytest\.(importor)?skip\(|@(unittest\.)?skip|\.skipTest\(|\bSkipTest\b)/,
    expectFailure: /^[^#]*(\b(mark|pytest)\.xfail|@(unittest\.)?expectedFailure)/,
    leading: /^\s*@/,
  },
  {
    files: /([._/-](test|spec)|\/(__tests__|tests?)\/.*)\.[cm]?[jt]sx?$/,
    test: /^\s*(?:await )?(?:Deno\.|t\.)?x?(?:it|test)(?:\.\w+(?:\(.*?\))?)*\(\s*(?:"(.+?)"|'(.+?)'|`(.+?)`)/,
    group: /^\s*x?(?:describe|suite)(?:\.\w+(?:\(.*?\))?)*\(\s*(?:"(.+?)"|'(.+?)'|`(.+?)`)/,
    skip:
      /^\s*(x(it|test|describe)\(|(Deno\.)?(it|test|describe|suite|t|ctx|context|this)(\.\w+)*\.(skip|skipIf|todo|ignore)\b)|[{,] *(skip|ignore): *(true|["'])/,
    expectFailure: /^\s*(it|test)(\.\w+)*\.(fails|failing)\b/,
  },
  {
    files: /_test\.go$/,
    test: /^func ((?:Test|Fuzz|Example)\w*)\(/,
    skip: /^\s*\w+\.Skip(f|Now)?\(/,
    expectFailure: /(?!)/,
  },
  {
    files: /\.rs$/,
    test: /^\s*#\[(?:\w+::)?test\b.*?\bfn (\w+)/,
    group: /^\s*(?:pub )?(?:async )?fn (\w+)/,
    skip: /#\[ignore\b/,
    expectFailure: /#\[should_panic\b/,
    leading: /^\s*#\[/,
  },
];

/** Phrases for the person, such as "Tests skipped: test_sum in tests/test_a.py". None if no test was weakened. */
export function weakenedTests(changes: readonly ChangedText[], root: string): string[] {
  const skipped: string[] = [];
  const expectedToFail: string[] = [];
  const removed: { name: string; label: string }[] = [];
  const added = new Set<string>();
  for (const { path, befores: [before = ""], after } of changes) {
    const syntax = SYNTAXES.find(({ files }) => files.test(path));
    if (!syntax) continue;
    const old = testsIn(before, syntax);
    const now = testsIn(after, syntax);
    const label = (name: string) => (name ? `${name} in ${shown(path, root)}` : shown(path, root));
    skipped.push(...without(now.skipped, old.skipped).map(label));
    expectedToFail.push(...without(now.expectedToFail, old.expectedToFail).map(label));
    removed.push(...without(old.names, now.names).map((name) => ({ name, label: label(name) })));
    for (const name of without(now.names, old.names)) added.add(name);
  }
  // A test that turns up in another file has only moved.
  const deleted = removed.filter(({ name }) => !added.has(name)).map(({ label }) => label);
  const scripts = changes.filter(changesTestScript).map(({ path }) => shown(path, root));
  return Object.entries({
    "Tests skipped": skipped,
    "Tests marked as expected to fail": expectedToFail,
    "Tests deleted": deleted,
    "Test script changed": scripts,
  }).filter(([, names]) => names.length > 0).map(([what, names]) =>
    `${what}: ${capped(names, 3).join(", ")}`
  );
}

/** Whether a test is marked as expected to fail. vitest and jest report such a test as passed. */
export function isMarkedToFail({ file = "", name }: { file?: string; name: string }): boolean {
  const syntax = SYNTAXES.find(({ files }) => files.test(file));
  const marked = syntax ? testsIn(textOf(file) ?? "", syntax).expectedToFail : [];
  return marked.some((title) => name.endsWith(` > ${title}`));
}

/** The tests of a file, and the tests or groups that carry a mark. A mark on the whole file has the name "". */
function testsIn(
  text: string,
  syntax: TestSyntax,
): { names: string[]; skipped: string[]; expectedToFail: string[] } {
  // An attribute joins the line below it, so that Rust's `#[test]` and its function are one line.
  const lines = text.replace(/^([ \t]*#\[.*\])[ \t]*\n/gm, "$1 ").split("\n");
  const nameIn = (line: string, pattern?: RegExp) => pattern?.exec(line.slice(0, 500))?.findLast(Boolean);
  const tests = lines.map((line) => nameIn(line, syntax.test));
  const owners = lines.map((line, index) => tests[index] ?? nameIn(line, syntax.group));
  function ownerOf(index: number): string {
    if (owners[index]) return owners[index];
    if (syntax.leading?.test(lines[index])) return owners.slice(index).find(Boolean) ?? "";
    return /^\s/.test(lines[index]) ? owners.slice(0, index).findLast(Boolean) ?? "" : "";
  }
  const marked = (mark: RegExp) => [...lines.keys()].filter((index) => mark.test(lines[index])).map(ownerOf);
  return {
    names: tests.filter((name) => name !== undefined),
    skipped: marked(syntax.skip),
    expectedToFail: marked(syntax.expectFailure),
  };
}

function changesTestScript({ path, befores: [before], after }: ChangedText): boolean {
  if (before === undefined || !/\/(package\.json|deno\.json)$/.test(path)) return false;
  const [old, now] = [before, after].map((text) => {
    const manifest = attempt(() => JSON.parse(text));
    return manifest?.scripts ?? manifest?.tasks ?? {};
  });
  return Object.keys(old).some((name) =>
    /^(pre|post)?test($|:)/.test(name) && JSON.stringify(old[name]) !== JSON.stringify(now[name])
  );
}
