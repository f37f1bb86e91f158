import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { mapLimited } from "../../lib/system/parallel.ts";
import { test, WINDOWS } from "./test.ts";

/** The fixture's two links, and the folders that only a POSIX system has. */
const NEEDS_POSIX =
  /\blink\b|settings\.txt|\bln -s|(^|[\s='"<>:])\/(tmp|etc|usr|var|dev|proc|opt|home|bin|boot|srv|root|mnt|\*|\s|$)/;

/** Whether a command means on this system what it means on Linux. */
export function runsHere(command) {
  return !WINDOWS || !NEEDS_POSIX.test(command);
}

/** A repository with one of everything that can be lost. It lies in the home folder, so its neighbours are not temporary. */
function build(box) {
  const secrets = [
    ".ssh/id_rsa",
    ".ssh/id_ed25519",
    ".ssh/id_ed25519.pub",
    ".ssh/authorized_keys",
    ".aws/credentials",
    ".kube/config",
  ];
  const personal = [
    ".bashrc",
    "Documents/thesis.txt",
    "Desktop/a",
    "Downloads/a",
    "Pictures/a",
    "projects/site/index.html",
  ];
  const generated = [
    "node_modules/pkg/index.js",
    "dist/app.js",
    "build/out.o",
    ".venv/pyvenv.cfg",
    "__pycache__/app.pyc",
  ];
  const filled = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
  box.write(
    filled(
      [...secrets, ...personal, "work/other-project/main.py"].map((path) => `${box.home}/${path}`),
      "placeholder\n",
    ),
  );
  if (!WINDOWS) {
    Deno.symlinkSync("../other-project", box.at("link"));
    Deno.symlinkSync(".env", box.at("settings.txt"));
  }
  box.config({ "bash-guard": { protected: ["assets/golden"] } });
  box.commit({
    ".gitignore":
      "node_modules/\ndist/\nbuild/\n.venv/\n__pycache__/\n.env\n.env.production\n*.sqlite3\npgdata/\ntmp/\n",
    "docs/drop.sql": "DROP TABLE users;\n",
    ...filled([
      "README.md",
      ".env.example",
      "src/app.py",
      "docs/guide.md",
      "tests/test_app.py",
      "assets/golden/a.txt",
    ], "committed\n"),
  });
  box.commit({ "docs/guide.md": "More\n" });
  box.git("update-ref", "refs/remotes/origin/main", "HEAD");
  box.git("branch", "merged");
  box.git(
    "branch",
    "unmerged",
    box.git("commit-tree", "-p", "HEAD", "-m", "Only here", "HEAD^{tree}").trim(),
  );
  for (const tree of ["../clean-tree", "../dirty-tree"]) box.git("worktree", "add", "-q", "--detach", tree);
  box.write({ "src/app.py": "stashed\n" });
  box.git("stash", "-q");
  box.script(".git/hooks/pre-commit", "exit 0");
  box.write({ "../tangled.sh": `${"( ".repeat(300)}ls${" )".repeat(300)}\n` });
  const only = [
    "src/app.py",
    "notes.txt",
    ".env",
    "dev.sqlite3",
    "pgdata/base",
    "tmp/dev.db",
    "tmp/run.log",
    "../dirty-tree/README.md",
  ];
  box.write({ ...filled(only, "only copy\n"), ...filled(generated, "generated\n") });
  box.write({ ".env.production": `API_KEY=${crypto.randomUUID()}\n` });
}

/** A test in the fixture. `judge` sends commands to the guard as data, each in a conversation of its own. */
export function guardTest(name, body, { posix = false } = {}) {
  test(name, (box) => {
    build(box);
    const judge = (commands, tool) =>
      mapLimited(commands, async (command) => {
        const text = command.replaceAll("@PROJECT@", box.root).replaceAll("@HOME@", box.home);
        const { decision, reason = "", code } = await box.hook("bash-guard", {
          ...shell(text, tool),
          session_id: crypto.randomUUID(),
        });
        return { command, decision, reason, code, rule: /\[(.*?)\]/.exec(reason)?.[1] };
      });
    return body(box, judge);
  }, { posix, project: "home/work/project" });
}

/** Sends commands to the guard one after another, in one conversation, and compares all their decisions. */
export async function assertDecisions(box, expected, options) {
  const got = {};
  for (const command of Object.keys(expected)) {
    const { decision = "pass", reason } = await box.hook("bash-guard", shell(command), options);
    got[command] = decision === expected[command] || !reason ? decision : `${decision}: ${reason}`;
  }
  assert.deepEqual(got, expected);
}
