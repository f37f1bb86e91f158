// A suite runs as the project runs it: through its script and package manager, from the folder of its config.
import assert from "node:assert/strict";
import { pnpmFolder } from "../../scripts/tools/suites.ts";
import { POSIX, snapshot, test } from "../support/test.ts";
import { assertCheck, manifest, must, putOnPath, pytestFile } from "./support.ts";

const nodeTest = (expression) =>
  `require("node:test")("works", () => require("node:assert").ok(${expression}));\n`;

test(
  "jest gets its script's flags, its pretest build, the steps before it and the project's programs",
  async (box) => {
    box.linkNodeModules();
    const scripts = [
      "node --experimental-vm-modules node_modules/jest/bin/jest.js --config conf.json",
      "node -e 0 && NODE_OPTIONS=--experimental-vm-modules jest --config conf.json",
      "npm run unit -- --config conf.json",
    ];
    box.commit({
      ".gitignore": "dist\n",
      "conf.json": manifest({ testMatch: ["**/*.check.mjs"], transform: {} }),
      "build.js": 'require("fs").cpSync("src", "dist", { recursive: true });\n',
      "a.check.mjs": 'import { execSync } from "node:child_process";\nimport { two } from "./dist/a.mjs";\n' +
        'test("two", () => {\n  execSync("prettier --version");\n  expect(two).toBe(2);\n});\n',
    });
    for (const [index, script] of scripts.entries()) {
      const unit = "node --experimental-vm-modules node_modules/jest/bin/jest.js";
      box.commit({
        "package.json": manifest({ scripts: { pretest: "node build.js", test: script, unit } }),
        "src/a.mjs": "export const two = 2;\n",
      });
      box.write({ "src/a.mjs": "export const two = 1 + 1;\n" });
      await assertCheck(box, "clean", "jest: 1 of 1 ran and passed");
      box.write({ "src/a.mjs": "export const two = 3;\n" });
      if (index === 0) {
        await assertCheck(
          box,
          "problems",
          /^jest failed:\na\.check\.mjs > two \(line 5\)[^]*Received: 3$/,
        );
      }
    }
  },
  POSIX,
);

test(
  "a package with a vitest config and no script runs there, and a script's filter holds for related tests",
  async (box) => {
    box.linkNodeModules();
    const failing =
      'import { expect, test } from "vitest";\nimport { two } from "../a.js";\ntest("two", () => expect(two).toBe(2));\n';
    box.commit({
      "package.json": manifest({ scripts: { test: "nx run-many" } }),
      "pkg/package.json": manifest({ name: "pkg" }),
      "pkg/vitest.config.mjs": "export default {};\n",
      "pkg/unit/a.test.js": failing,
      "pkg/a.js": "export const two = 2;\n",
    });
    box.write({ "pkg/a.js": "export const two = 3;\n" });
    await assertCheck(box, "problems", /^vitest in pkg failed:\npkg\/unit\/a\.test\.js > two/);

    box.config({ "commit-gate": { test: "related" } });
    box.commit({
      "pkg/package.json": manifest({ scripts: { test: "vitest run unit" } }),
      "pkg/live/a.test.js": failing,
    });
    box.write({ "pkg/a.js": "export const two = 2;\n" });
    await assertCheck(box, "clean", /^vitest in pkg: 1 of 1 ran and passed$/);
  },
  POSIX,
);

test("a failing run is never taken for one without tests", async (box) => {
  const script = (text) => manifest({ scripts: { test: text } });
  box.commit({
    "package.json": manifest({ workspaces: ["a", "b"], scripts: { test: "npm test --workspaces" } }),
    "a/package.json": script("node --test"),
    "a/a.test.js": nodeTest("true"),
    "b/package.json": script("node run.js"),
    "b/run.js": 'console.log("No tests found");\n',
  });
  box.write({ "a/a.test.js": nodeTest("false"), "b/index.js": "\n" });
  await assertCheck(box, "problems", /^node --test in a failed:\na\/a\.test\.js > works/);
  box.write({
    "a/a.test.js": nodeTest("true"),
    "b/run.js": 'console.log("No tests found\\nError: one");\nprocess.exit(1);\n',
  });
  await assertCheck(box, "problems", "test script in b failed:\nError: one");
  box.write({
    "b/run.js": "\n",
    "test_a.py": 'print("Ran 0 tests")\n\n\ndef test_a():\n    assert not print("no tests ran") is None\n',
  });
  await assertCheck(box, "problems", /test_a\.py::test_a/);
}, POSIX);

test("a manifest that a change leaves unparsable is a finding, and one that was broken is said", async (box) => {
  box.commit({
    "package.json": manifest({ scripts: { test: "exit 1" } }),
    "api/pyproject.toml": "",
    "api/test_a.py": "",
  });
  box.write({ "package.json": '{,"scripts": {"test": "exit 1"}}', "fixtures/bad/a.txt": "" });
  await assertCheck(box, "problems", /package\.json.*(line 1, column 2|:1:2)/);
  box.commit();
  box.write({ "a.js": "\n" });
  await assertCheck(box, "unchecked", /package\.json has a syntax error, so its tests cannot run/);
  box.write({ "api/pyproject.toml": "[project\n" });
  await assertCheck(box, "problems", /api\/pyproject\.toml/);
});

test("pytest runs from the folder of its config", async (box) => {
  box.commit({
    "pkg/pytest.toml": '[pytest]\npythonpath = ["lib"]\n',
    "pkg/lib/a.py": "X = 1\n",
    "pkg/tests/test_a.py": pytestFile("a", { a: "a.X" }),
    "ws/pyproject.toml":
      '[tool.uv.workspace]\nmembers = ["m"]\n[tool."pytest".ini_options]\npythonpath = ["m/lib"]\n',
    "ws/m/pyproject.toml": '[project]\nname = "m"\n',
    "ws/m/lib/b.py": "X = 1\n",
    "ws/m/tests/test_b.py": pytestFile("b", { b: "b.X" }),
  });
  box.write({ "pkg/lib/a.py": "X = 2\n", "ws/m/lib/b.py": "X = 2\n" });
  await assertCheck(
    box,
    "clean",
    "pytest in pkg: 1 of 1 ran and passed\npytest in ws: 1 of 1 ran and passed",
  );
});

/** A workspace in which app imports core, through `main`. */
async function workspace(box, { manager, main, scripts }) {
  putOnPath(box, pnpmFolder());
  box.write({
    ".gitignore": "node_modules\ndist\n",
    "pnpm-workspace.yaml": "packages: [core, app]\n",
    "package.json": manifest({ workspaces: ["core", "app"], scripts }),
    "core/package.json": manifest({
      name: "core",
      version: "1.0.0",
      main,
      scripts: { build: "cp -r src/. dist" },
    }),
    "core/src/index.js": "exports.two = 2;\n",
    "app/package.json": manifest({
      name: "app",
      scripts: { test: "node --test" },
      dependencies: { core: manager === "pnpm" ? "workspace:*" : "*" },
    }),
    "app/a.test.js": nodeTest('require("core").two === 2'),
    "app/old.test.js": nodeTest('require("core").three'),
  });
  await must(box, [manager, "install", "--offline"]);
  box.commit();
}

for (const manager of ["npm", "pnpm"]) {
  test(
    `${manager}: a dependant's tests run, the baseline runs the old linked package, and node_modules stays`,
    async (box) => {
      await workspace(box, { manager, main: "src/index.js" });
      const installed = () => ["node_modules", "app"].map((folder) => snapshot(box.at(folder)));
      const before = installed();
      box.write({ "core/src/index.js": "exports.deux = 2;\n" });
      await assertCheck(
        box,
        "problems",
        /^node --test in app failed:\napp\/a\.test\.js > works[^]*1 was already failing \(app\/old/,
      );
      assert.deepEqual(installed(), before);
    },
    POSIX,
  );
}

test(
  "a workspace's build runs first, in the baseline too; without one, current build output is no baseline",
  async (box) => {
    await workspace(box, {
      manager: "pnpm",
      main: "dist/index.js",
      scripts: { pretest: "pnpm -r build", test: "pnpm -r test" },
    });
    await must(box, ["pnpm", "-r", "build"]);
    box.write({ "core/src/index.js": "exports.deux = 2;\n" });
    await assertCheck(
      box,
      "problems",
      /^node --test in app failed:\napp\/a\.test\.js > works[^]*1 was already failing/,
    );

    box.write({ "package.json": manifest({}) });
    box.git("commit", "-qm", "No build", "package.json");
    await assertCheck(
      box,
      "problems",
      /a\.test\.js[^]*no baseline.*core\/dist may be built from the current code/,
    );
  },
  POSIX,
);

test("an installed package that imports the workspace's is no baseline", async (box) => {
  await workspace(box, { manager: "npm", main: "src/index.js" });
  box.write({
    "node_modules/plugin/package.json": manifest({ name: "plugin", peerDependencies: { core: "*" } }),
    "node_modules/plugin/index.js": 'module.exports = require("core");\n',
  });
  box.commit({ "app/a.test.js": nodeTest('require("plugin").two === 2') });
  box.write({ "core/src/index.js": "exports.two = 3;\n" });
  await assertCheck(
    box,
    "problems",
    /a\.test\.js[^]*no baseline.*the installed plugin imports the current core/,
  );
}, POSIX);

test(
  "a worktree without node_modules is told what to install, and never tests the main checkout's packages",
  async (box) => {
    await workspace(box, { manager: "npm", main: "src/index.js" });
    box.git("worktree", "add", "-q", "inner");
    box.write({ "inner/core/src/index.js": "exports.two = 3;\n" });
    await assertCheck(box, "unchecked", /not installed in this checkout\. Run npm install there/, {
      cwd: "inner",
    });
    box.write({
      "inner/package.json": manifest({ devDependencies: { core: "*" } }),
      "inner/.claude/tenter.jsonc": manifest({ "commit-gate": { test: ["node", "--test"] } }),
    });
    await assertCheck(box, "unchecked", /Run npm install there/, { cwd: "inner" });
  },
  POSIX,
);

test("a config inside the tests folder still serves the code beside that folder", async (box) => {
  box.commit({ "a.py": "X = 1\n", "tests/pytest.ini": "", "tests/test_a.py": pytestFile("a", { a: "a.X" }) });
  box.write({ "a.py": "X = 0\n" });
  await assertCheck(
    box,
    "problems",
    /^pytest in tests failed:\ntests\/test_a\.py::test_a \(line 5\): assert 0/,
  );
});

for (const manager of ["npm", "pnpm"]) {
  test(
    `${manager}: a command that installs in the copy does not reach the person's packages`,
    async (box) => {
      box.write({
        "lib/package/package.json": manifest({ name: "lib", version: "1.0.0" }),
        "lib/package/index.js": "",
      });
      await must(box, ["tar", "-czf", "lib.tgz", "-C", "lib", "package"]);
      await workspace(box, { manager, main: "src/index.js" });
      await must(box, [manager, "add", "--offline", "./lib.tgz", ...manager === "pnpm" ? ["-w"] : []]);
      const install = `${manager} install --offline --force && touch '${box.top}/installed'`;
      box.config({
        "commit-gate": { test: ["sh", "-c", `[ -e .git ] || { ${install}; } >/dev/null 2>&1; exit 1`] },
      });
      box.commit();
      box.write({ "core/src/index.js": "exports.two = 3;\n" });
      const before = snapshot(box.at("node_modules"));
      await assertCheck(box, "unchecked", /already failing/);
      assert.ok(box.exists(`${box.top}/installed`));
      assert.deepEqual(snapshot(box.at("node_modules")), before);
    },
    POSIX,
  );
}
