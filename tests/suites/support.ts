import assert from "node:assert/strict";
import { PROMPT, STOP } from "../../scripts/sandbox.ts";
import { WINDOWS } from "../support/test.ts";

/** Runs the gates' checks against HEAD. `text` is everything that it says. */
export async function check(box, options) {
  const { stdout, stderr } = await box.tenter(["check", "--allow-tests", "--json"], options);
  assert.ok(stdout, stderr);
  const { result, problems, unchecked, notes } = JSON.parse(stdout);
  const said = [...problems.map(({ message }) => message), ...unchecked, ...notes];
  return { result, text: said.filter((line) => !/^Not checked by/.test(line)).join("\n") };
}

/** Asserts a check's result, and that what it says is `expected` or matches it. */
export async function assertCheck(box, result, expected, options) {
  const got = await check(box, options);
  if (typeof expected === "string") return assert.deepEqual(got, { result, text: expected });
  assert.equal(got.result, result, got.text);
  assert.match(got.text, expected);
}

/** Plays a turn that writes `files`, where null deletes, and returns the stop gate's answer. */
export async function turn(box, files) {
  await box.hook("stop-gate", PROMPT);
  return await goOn(box, files);
}

/** The same within the turn that is under way. */
export async function goOn(box, files) {
  for (const [path, text] of Object.entries(files)) {
    if (text === null) Deno.removeSync(box.at(path));
    else box.write({ [path]: text });
  }
  return await box.hook("stop-gate", STOP);
}

export function putOnPath(box, folder) {
  box.env.PATH = [folder, box.env.PATH].join(WINDOWS ? ";" : ":");
}

export async function must(box, argv, options) {
  const { code, stdout, stderr } = await box.run(argv, options);
  assert.equal(code, 0, stdout + stderr);
}

export const manifest = (fields) => `${JSON.stringify(fields, null, 2)}\n`;

/** A pytest file with one test for each expression, which it asserts. */
export function pytestFile(imports, expressions) {
  const tests = Object.entries(expressions).map(([name, expression]) =>
    `def test_${name}():\n    assert ${expression}\n`
  );
  return [...imports ? [`import ${imports}\n`] : [], ...tests].join("\n\n");
}

/** A pytest file that notes each run of it. `runs` counts them. */
export function marker(box, name = "ran") {
  const path = `${box.top}/${name}`;
  return {
    test: `def test_marker():\n    with open(${
      JSON.stringify(path)
    }, "a") as file:\n        file.write("x")\n`,
    runs: () => (box.exists(path) ? box.read(path).length : 0),
  };
}
