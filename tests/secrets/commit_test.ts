import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertSilent, test } from "../support/test.ts";
import { GITHUB_TOKEN, madeUp, PRIVATE_KEY } from "./made_up.ts";

const [PAY, OTHER] = ["pay", "other"].map((seed) => madeUp(seed));

const commit = (box) => box.hook("commit-gate", shell("git add -A && git commit -m x"));

test("a known value, a token or a key is refused by file and line, and not repeated", async (box) => {
  box.commit({ ".gitignore": ".env\n", "a.txt": "one\n" });
  box.write({
    ".env": `PAY_KEY=${PAY}\n`,
    "a.txt": `one\r\ntwo ${PAY}\r\n`,
    "tests/b.txt": `\n\n${GITHUB_TOKEN}\n`,
    "c.txt": PRIVATE_KEY,
    ".npmrc": `//registry.example.com/:_authToken=${OTHER}\n`,
  });
  const { decision, reason } = await commit(box);
  assert.equal(decision, "deny");
  assert.deepEqual(
    reason.split("\n").filter((line) => line.includes("being added")).map((line) => line.split(". ")[0])
      .sort(),
    [
      ".npmrc:1: the value of _authToken is being added",
      "a.txt:2: the value of PAY_KEY is being added",
      "c.txt:2: a secret (private-key) is being added",
      "tests/b.txt:3: a secret (github-token) is being added",
    ],
  );
});

test("a guessed credential is asked about, but not in tests and examples", async (box) => {
  box.commit();
  const setting = `password: ${OTHER}\n`;
  box.write({ "tests/data.txt": setting, "examples/a.txt": setting, "login_test.txt": setting });
  assertSilent(await commit(box));
  box.write({ "config/db.txt": setting });
  const { decision, reason } = await commit(box);
  assert.equal(decision, "ask");
  assert.match(reason, /config\/db\.txt:1: this looks like a credential \(password\)/);
});

test("placeholders, an .envrc, an excluded fixture and a secret that was there already pass", async (box) => {
  box.config({ "commit-gate": { exclude: ["fixtures"] } });
  box.commit({ ".env": "SECRET_KEY=changethis\n", "old.txt": `${GITHUB_TOKEN}\n` });
  box.write({
    ".env": "SECRET_KEY=changethis\nDB_PASSWORD=postgres\n",
    ".envrc": "use flake\n",
    "fixtures/server.key": PRIVATE_KEY,
    "old.txt": `More\n${GITHUB_TOKEN}\n`,
    "tests/copy.txt": GITHUB_TOKEN,
  });
  assertSilent(await commit(box));
});

test("a new env file is refused whatever it holds, and so is a real value in a committed one", async (box) => {
  box.config({ "commit-gate": { exclude: ["fixtures"] } });
  box.commit({ ".env": "SECRET_KEY=changethis\n" });
  box.write({ "fixtures/.env": "PORT=3000\n", ".env": `SECRET_KEY=${PAY}\n` });
  const { reason } = await commit(box);
  assert.match(reason, /^fixtures\/\.env: a secret file is being added/m);
  assert.match(reason, /^\.env:1: the value of SECRET_KEY is being added/m);
});
