// How the guard judges what effects has read from scripts on disk.
import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertDecisions } from "../support/guard_fixture.ts";
import { test } from "../support/test.ts";

test("a refusal names the way from the typed command to the call", async (box) => {
  box.commit({ "reset.sh": "bash db.sh\n", "db.sh": "docker compose down -v\n" });
  assert.match(
    (await box.hook("bash-guard", shell("bash reset.sh"))).reason,
    /^Tenter \[cloud\.volumes\] `bash reset\.sh → bash db\.sh → docker compose down -v`: it deletes container volumes.*down does\.$/,
  );
});

test("in a script that is as in HEAD, only a known target counts", async (box) => {
  const unknown =
    'rm -rf "$(some-tool --out)" "src/$(some-tool)" "/$(some-tool)"\ngit checkout -- "./$(some-tool)"\n';
  box.commit({ "unknown.sh": unknown, "changed.sh": "", "known.sh": "rm -r src\n", "src/a.py": "1\n" });
  box.write({ "changed.sh": 'rm -rf "$(some-tool --out)"\n', "src/a.py": "2\n" });
  await assertDecisions(box, { "sh unknown.sh": "pass", "sh changed.sh": "ask", "sh known.sh": "ask" });
});

test("a committed script may remove ignored output under any name, but no data", async (box) => {
  const scripts = {
    clean: "rm -rf types server-bin && git clean -fdX types",
    distclean: "rm -rf types experiments",
    sweep: "find types experiments -name '*.*' -delete",
  };
  box.commit({
    ".gitignore": "types/\nserver-bin\nexperiments/\n",
    "package.json": JSON.stringify({ scripts }),
  });
  box.write({
    "types/a.d.ts": "built\n",
    "server-bin": "built\n",
    "experiments/one/results.csv": "only copy\n",
  });
  await assertDecisions(box, {
    "npm run clean": "pass",
    "npm run distclean": "ask",
    "npm run sweep": "ask",
    "rm -rf types": "ask",
  });
});

test("a committed generator may replace its own tracked output, but no source and not what it is pointed at", async (box) => {
  const files = (text) => ({
    "src/routes.ts": `// Generated. Do not edit.\n${text}`,
    "src/generated/api.ts": text,
    "src/app.ts": text,
  });
  box.commit({
    ...files("1\n"),
    "gen.sh": "rm -r src/generated; some-tool > src/routes.ts\n",
    "new.sh": 'echo template > "$1"\n',
    "reset.sh": "echo template > src/app.ts\n",
  });
  box.write(files("2\n"));
  await assertDecisions(box, { "sh gen.sh": "pass", "sh new.sh src/routes.ts": "ask", "sh reset.sh": "ask" });
});

test("a committed script may drop the database that is named for tests", async (box) => {
  box.commit({
    "test.sh": "dropdb shop_test; psql -c 'drop database if exists shop_test'\n",
    "reset.sh": "psql shop_test -c 'drop database shop'\n",
  });
  await assertDecisions(box, { "sh test.sh": "pass", "sh reset.sh": "ask", "dropdb shop_test": "ask" });
});
