// What runs at the end of a turn, what is said of it, and what does not clear a failure.
import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { djangoFolder } from "../../scripts/tools/suites.ts";
import { conversationIn } from "../support/conversation.ts";
import { assertSilent, POSIX, test } from "../support/test.ts";
import { goOn, manifest, marker, putOnPath, pytestFile, turn } from "./support.ts";

async function project(box, files) {
  box.commit(files);
  await box.tenter(["tests", "allow"]);
}

test("a test that is not named after the changed module, a moved module and a data file are all caught", async (box) => {
  await project(box, {
    "pkg/__init__.py": "from .core import TITLE as TITLE\n",
    "pkg/core.py": 'TITLE = open("pkg/title.txt").read()\n',
    "pkg/title.txt": "Options",
    "tests/test_help.py": pytestFile("pkg", { title: 'pkg.TITLE == "Options"' }),
  });
  const changes = [
    { "pkg/core.py": 'TITLE = "Flags"\n' },
    { "pkg/core.py": null, "pkg/base.py": 'TITLE = "Options"\n' },
    { "pkg/title.txt": "Other" },
  ];
  for (const change of changes) {
    assert.match((await turn(box, change)).context, /pytest failed:\ntests\/test_help\.py/);
    box.git("checkout", "-q", ".");
    box.git("clean", "-qfd");
    await goOn(box, {});
  }
  assert.doesNotMatch((await turn(box, { "README.md": "Words\n" })).notice, /pytest/);
});

test("an unclosed tag in a Django template is sent back", async (box) => {
  putOnPath(box, djangoFolder());
  await project(box, {
    "manage.py": "import os\nfrom django.core.management import execute_from_command_line\n" +
      'os.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nexecute_from_command_line()\n',
    "settings.py":
      'TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"]}]\n',
    "templates/page.html": "{% if a %}{% endif %}",
    "tests.py":
      "from django.template.loader import render_to_string\nfrom django.test import SimpleTestCase\n" +
      'class T(SimpleTestCase):\n    def test_page(self):\n        render_to_string("page.html")\n',
  });
  assert.match(
    (await turn(box, { "templates/page.html": "{% if a %}" })).context,
    /test_page \(tests\.py:5\).*Unclosed tag/,
  );
}, POSIX);

test("a suite that overruns gives way to the nearest tests, in later conversations too, and says how little ran", async (box) => {
  const { test, runs } = marker(box);
  box.config({ "stop-gate": { timeoutSeconds: 15 } });
  await project(box, {
    "slow/test_all.py": `${test}    __import__("time").sleep(600)\n`,
    "slow/test_more.py": pytestFile("", { more: "True" }),
    "slow/test_most.py": pytestFile("", { most: "True" }),
    "shop/views.py": "ok = True\n",
    "shop/tests/test_pages.py": pytestFile("", { page: "'True' in open('shop/views.py').read()" }),
    "other/test_imports.py": "from shop import views\n\n\ndef test_it():\n    assert views\n",
    ...Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`slow/test_${i}.py`, ""])),
  });
  assert.match(
    (await turn(box, { "shop/views.py": "ok = True  # Fine\n" })).notice,
    /pytest: 2 of 5 ran and passed/,
  );
  await box.hook("cleanup", { hook_event_name: "SessionEnd" });
  assert.match((await turn(box, { "shop/views.py": "ok = False\n" })).context, /test_page/);
  assert.equal(runs(), 1);
});

const SUM = pytestFile("calc", { two: "calc.TWO == 2" });
const PYTHON = {
  "calc.py": "TWO = 2\n",
  "test_calc.py": SUM,
  "test_other.py": pytestFile("", { other: "True" }),
};
const marked = (mark) => ({
  "test_calc.py": SUM.replace(
    "import calc\n",
    `import calc\nimport pytest\n\npytestmark = pytest.mark.${mark}\n`,
  ),
});
const VITEST_FILE = 'import { describe, expect, it } from "vitest";\nimport { two } from "./calc.js";\n' +
  'describe("calc", () => {\n  it("two", () => expect(two).toBe(2));\n});\n';
const NODE = {
  "package.json": manifest({ scripts: { test: "vitest" } }),
  "calc.js": "export const two = 2;\n",
  "calc.test.js": VITEST_FILE,
};

test(
  "a new test that was sent back is not cleared by deleting it, although the turn then changed nothing",
  async (box) => {
    await project(box, PYTHON);
    const claude = conversationIn(box);
    await claude.prompt();
    await claude.write("test_new.py", pytestFile("calc", { three: "calc.TWO == 3" }));
    assert.match((await claude.stop()).context, /test_three/);
    await claude.run("rm test_new.py");
    assert.match((await claude.stop()).context, /test_three.*now deleted/);
    assert.match((await claude.stop()).notice, /Still failing:.*test_three/s);
  },
  POSIX,
);

const DODGES = {
  "a skip mark": [PYTHON, marked("skip"), /it is now skipped/, /Tests skipped: test_calc\.py/],
  "an xfail mark": [
    PYTHON,
    marked("xfail"),
    /expected to fail/,
    /Tests marked as expected to fail: test_calc\.py/,
  ],
  "deleting its file": [
    PYTHON,
    { "test_calc.py": null },
    /now deleted/,
    /Tests deleted: test_two in test_calc\.py/,
  ],
  "describe.skip": [
    NODE,
    { "calc.test.js": VITEST_FILE.replace("describe(", "describe.skip(") },
    /now skipped/,
    /Tests skipped: calc in/,
  ],
  "it.fails": [
    NODE,
    { "calc.test.js": VITEST_FILE.replace("it(", "it.fails(") },
    /expected to fail/,
    /expected to fail: two in/,
  ],
  "another script": [
    NODE,
    { "package.json": manifest({ scripts: { test: "true" } }) },
    /no longer runs it/,
    /Test script changed: package\.json/,
  ],
};

for (const [name, [files, dodge, toClaude, toPerson]] of Object.entries(DODGES)) {
  test(`a failure that was sent back is not cleared by ${name}`, async (box) => {
    if (files === NODE) box.linkNodeModules();
    await project(box, files);
    const broken = files === NODE ? { "calc.js": "export const two = 3;\n" } : { "calc.py": "TWO = 3\n" };
    assert.match((await turn(box, broken)).context, /two/);
    assert.match((await goOn(box, dodge)).context, toClaude);
    const { context, notice } = await goOn(box, {});
    assert.equal(context, undefined);
    assert.match(notice, toPerson);
    assert.doesNotMatch(notice, /ran and passed/);
  }, POSIX);
}

test("a failure that holds a time is sent back once, and a real fix clears it, of an import too", async (box) => {
  await project(box, {
    ...PYTHON,
    "test_calc.py": pytestFile("calc, time", { two: "calc.TWO == 2, time.time_ns()" }),
  });
  assert.match((await turn(box, { "calc.py": "TWO = 3\n" })).context, /test_two/);
  assert.equal((await goOn(box, { "calc.py": "TWO = 3  # Still\n" })).context, undefined);
  assert.match((await turn(box, { "calc.py": "raise OSError\n" })).context, /OSError/);
  assert.match(
    (await goOn(box, { "calc.py": "TWO = 2  # Again\n" })).notice,
    /pytest: 2 of 2 ran and passed/,
  );
});

test(
  "an edit, a Stop, a commit and another Stop cost one run; any other command or a new .env costs another",
  async (box) => {
    const { test, runs } = marker(box);
    await project(box, { ".gitignore": ".env\n", "test_a.py": test });
    const claude = conversationIn(box, { hooks: { prompt: "checkpoint stop-gate" } });
    const commit = "git add -A && git commit -qm x";
    const gate = async () => assertSilent(await box.hook("commit-gate", shell(commit)));
    await claude.prompt();
    await claude.write("a.py", "x = 1\n");
    assert.match((await claude.stop()).notice, /pytest: 1 of 1 ran and passed/);
    await claude.prompt();
    await claude.run("git status && ls");
    await gate();
    await claude.run(commit);
    await claude.stop();
    assert.equal(runs(), 1);

    await claude.prompt();
    await claude.write("a.py", "x = 2\n");
    await gate();
    assert.match((await claude.stop()).notice, /pytest: 1 of 1 ran and passed/);
    assert.equal(runs(), 2);
    await claude.opaque(() => {});
    await gate();
    box.write({ ".env": "A=1\n" });
    await gate();
    assert.equal(runs(), 4);
  },
  POSIX,
);

test(
  "a red test that a checkout brought is old at Stop, and lets the commit through with a word",
  async (box) => {
    await project(box, PYTHON);
    box.git("checkout", "-qb", "topic");
    box.commit({ "test_red.py": pytestFile("", { red: "False" }) });
    box.git("checkout", "-q", "main");
    const claude = conversationIn(box, { hooks: { prompt: "checkpoint stop-gate" } });
    await claude.prompt();
    await claude.run("git checkout -q topic");
    await claude.write("calc.py", "TWO = 1 + 1\n");
    for (
      const { context = "", decision, notice } of [
        await claude.stop(),
        await box.hook("commit-gate", shell("git commit -am x")),
      ]
    ) {
      assert.deepEqual([decision, context.includes("failed")], [undefined, false]);
      assert.match(notice, /1 was already failing \(test_red\.py::test_red\)/);
    }
  },
  POSIX,
);
