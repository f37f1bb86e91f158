import assert from "node:assert/strict";
import { POSIX, test } from "../support/test.ts";

const PROJECT = { "ruff.toml": 'lint.select = ["F"]\n', "a.py": "x = old\n" };
const TESTED = {
  "pyproject.toml": "[tool.ruff]\n",
  "shop.py": "price = 1\n",
  "test_shop.py": "import shop\n\n\ndef test_price():\n    assert shop.price\n",
};

async function check(box, ...flags) {
  const { code, stdout, stderr } = await box.tenter(["check", ...flags]);
  return [code, (stdout + stderr).trim()];
}

test("it says when nothing changed, and exits 1 only for what is new", async (box) => {
  box.commit(PROJECT);
  assert.deepEqual(await check(box), [0, "There is no change to check."]);
  box.write({ "a.py": "x = old\ny = 2\n" });
  assert.deepEqual(await check(box), [0, "Nothing new is wrong in 1 changed file."]);
  box.write({ "new/b.py": "z = totl\n" });
  const message = "new/b.py:1:5: F821 Undefined name `totl`";
  assert.deepEqual(await check(box), [1, `${message}\n1 new problem in 2 changed files.`]);
  assert.deepEqual(JSON.parse((await check(box, "--json"))[1]), {
    result: "problems",
    files: 2,
    problems: [{ rule: "lint", path: "new/b.py", line: 1, message }],
    unchecked: [],
    notes: [],
  });
});

test("--staged sees only the index, and --since all that follows the merge base", async (box) => {
  box.commit(PROJECT);
  box.git("checkout", "-qb", "topic");
  box.commit({ "b.py": "x = committed\n" });
  box.git("checkout", "-q", "main");
  box.commit({ "a.py": "x = 1\n" });
  box.git("checkout", "-q", "topic");
  box.write({ "c.py": "x = staged\n" });
  box.git("add", "c.py");
  box.write({ "c.py": "x = unstaged\n" });
  const names = async (...flags) => (await check(box, ...flags))[1].match(/(?<=`)\w+(?=`)/g);
  assert.deepEqual(await names(), ["unstaged"]);
  assert.deepEqual(await names("--staged"), ["staged"]);
  assert.deepEqual(await names("--since", "main"), ["committed", "unstaged"]);
});

test("what keeps it from checking exits 2 and says why", async (box) => {
  box.commit(PROJECT);
  for (
    const flags of [["--since", "nowhere"], ["--since=--output=x"], ["--since", "main", "--staged"], [
      "--stage",
    ]]
  ) {
    const [code, text] = await check(box, ...flags);
    assert.equal(code, 2, text);
    assert.match(text, /--since|--stage/);
  }
  const { code, stdout } = await box.tenter(["check"], { cwd: box.home });
  assert.equal(code, 2);
  assert.match(stdout, /not in a git repository/);
  box.config({ "commit-gate": { checks: [["no-such-check"]] } });
  box.write({ "a.py": "x = 1\n" });
  assert.equal((await check(box))[0], 2);
  box.write({ "a.py": "x = totl\n" });
  assert.equal((await check(box))[0], 1);
});

test("tests need consent, which --allow-tests gives for one run", async (box) => {
  box.commit(TESTED);
  box.write({ "shop.py": "price = 2\n" });
  assert.deepEqual(await check(box, "--allow-tests"), [
    0,
    "pytest: 1 of 1 ran and passed\nNothing new is wrong in 1 changed file.",
  ]);
  const [code, text] = await check(box);
  assert.equal(code, 2);
  assert.match(text, /Could not check: pytest: These tests need consent/);
  box.write({ "shop.py": "price = 0\n" });
  assert.match((await check(box, "--allow-tests")).join(), /^1,pytest failed:\n.*test_price/);
});

test(
  "as a git hook it sees what git commit -a will commit, and tests get none of git's variables",
  async (box) => {
    const variables = `${box.top}/variables`;
    box.config({ "commit-gate": { test: ["sh", "-c", `env | grep ^GIT_ > '${variables}'; true`] } });
    box.commit(PROJECT);
    box.script(
      ".git/hooks/pre-commit",
      `exec ${box.program.map((word) => `'${word}'`).join(" ")} check --staged`,
    );
    box.write({ "a.py": "x = old\ny = new\n" });
    const refused = await box.run(["git", "commit", "-qam", "Bad"]);
    assert.equal(refused.code, 1);
    assert.match(refused.stderr, /a\.py:2:5: F821/);
    box.write({ "a.py": "x = old\ny = 2\n" });
    assert.equal((await box.run(["git", "commit", "-qam", "Good"])).code, 0);
    assert.equal(box.read(variables), "GIT_CONFIG_NOSYSTEM=1\n");
  },
  POSIX,
);

test("it prints no secret, as text or as JSON", async (box) => {
  const value = crypto.randomUUID().replaceAll("-", "");
  box.config({ "commit-gate": { baseline: false, checks: [["sh", "-c", "cat .env; exit 1"]] } });
  box.commit({ ...PROJECT, ".gitignore": ".env\n", ".env": `PAY_KEY=${value}\n` });
  box.write({ "a.py": "x = 1\n" });
  for (const flags of [[], ["--json"]]) {
    const [code, text] = await check(box, ...flags);
    assert.deepEqual([code, text.includes("[hidden:PAY_KEY]"), text.includes(value)], [1, true, false]);
  }
}, POSIX);
