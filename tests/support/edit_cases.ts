// Tables of edits for the tests of linters and formatters.
import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { test } from "./test.ts";

export const EDIT_HOOKS = "ruff-fix-report format";

/** What the commit gate says to committing everything; "" if it passes. */
export async function commitVerdict(box) {
  const { stderr, reason, context } = await box.hook("commit-gate", shell("git add -A && git commit -m x"));
  return reason ?? context ?? stderr;
}

/** Links the packages of a `node_modules` into the project. */
export function linkPackages(box, modules) {
  Deno.mkdirSync(box.at("node_modules"));
  for (const { name } of Deno.readDirSync(modules)) {
    Deno.symlinkSync(`${modules}/${name}`, box.at(`node_modules/${name}`));
  }
  box.write({ ".git/info/exclude": "node_modules/\n" });
}

function assertSays(actual, expected = "") {
  if (expected instanceof RegExp) assert.match(actual, expected);
  else assert.equal(actual.trim(), expected);
}

/**
 * One test for each case. In a project of `files`, an edit writes `text` to `path`. The file must then hold
 * `result` (or `text`), Claude must get `error` and `advice` (or nothing), and the commit gate must say `commit`,
 * where the case has one. `folders` go on PATH, and the tests are skipped if one is undefined.
 */
export function editCases(
  prefix,
  cases,
  { files: shared = {}, path: usual, folders = [], prepare, posix } = {},
) {
  for (
    const [name, { files, path = usual, text, result = text, error, advice, commit }] of Object.entries(cases)
  ) {
    test(`${prefix}: ${name}`, async (box) => {
      if (folders.length > 0) box.env.PATH = [box.env.PATH, ...folders].join(":");
      prepare?.(box);
      box.commit({ ...shared, ...files });
      const { stderr, context = "" } = await box.hook(EDIT_HOOKS, box.edit(path, text));
      assertSays(stderr, error);
      assertSays(context, advice);
      assert.equal(box.read(path), result);
      if (commit !== undefined) assertSays(await commitVerdict(box), commit);
    }, { ignore: folders.includes(undefined), posix: posix || folders.length > 0 });
  }
}
