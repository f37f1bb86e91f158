// The decisions that differ on Windows and macOS, which are pure functions of the platform.
import assert from "node:assert/strict";
import { routeFor } from "../../lib/notify/routes.ts";
import { programName } from "../../lib/shell/scope.ts";
import { claudeFolder, stateFolder } from "../../lib/system/folders.ts";
import { absolute, below, isAbsolute, parentOf } from "../../lib/system/paths.ts";
import { membersOfTrees, treeKiller } from "../../lib/system/process_tree.ts";
import { launch, programNames, searchPath } from "../../lib/system/programs.ts";
import { programFolders } from "../../lib/tools/locate.ts";

const environment = (variables) => (name) => variables[name];

Deno.test("Windows paths have one spelling", () => {
  const spellings = {
    "src\\a.py": "C:/work/src/a.py",
    "d:\\x\\..\\y\\": "D:/y",
    "..\\..\\..": "C:/",
    "/c/Users/me": "C:/Users/me",
    "\\\\?\\C:\\a": "C:/a",
    "\\\\host\\share\\a\\..\\..": "//host/share/",
  };
  for (const [path, expected] of Object.entries(spellings)) {
    assert.equal(absolute("C:/work", path, "windows"), expected);
  }
  assert.deepEqual(["C:/a", "C:/"].map((path) => parentOf(path, "windows")), ["C:/", "C:/"]);
  assert.deepEqual([isAbsolute("c:\\a", "windows"), absolute("/a", "b\\c", "linux")], [true, "/a/b\\c"]);
});

Deno.test("case counts on Linux only", () => {
  assert.deepEqual(["linux", "darwin", "windows"].map((os) => below("/Work", "/work/Src", os)), [
    undefined,
    "Src",
    "Src",
  ]);
  assert.equal(below("/work", "/workshop", "linux"), undefined);
});

Deno.test("Windows programs and folders are found where Windows keeps them", () => {
  const env = environment({
    PATH: "C:\\bin;.;D:\\x y",
    USERPROFILE: "C:\\Users\\me",
    LOCALAPPDATA: "C:\\Users\\me\\AppData\\Local",
  });
  assert.deepEqual(searchPath(env, "windows"), ["C:/bin", "D:/x y"]);
  assert.equal(
    `${programFolders("C:/p/.venv", "windows")[0]}/${programNames("ruff", "windows")[0]}`,
    "C:/p/.venv/Scripts/ruff.exe",
  );
  assert.deepEqual([stateFolder(env, "windows"), claudeFolder(env, "windows")], [
    "C:/Users/me/AppData/Local/tenter",
    "C:/Users/me/.claude",
  ]);
  assert.equal(programName("C:\\Program Files\\Git\\Git.EXE"), "git");
});

Deno.test("a .cmd shim gets its arguments as text", () => {
  assert.deepEqual(launch(["C:/my bin/npm.cmd", "a&b", "%X%"], "windows"), {
    program: "cmd.exe",
    args: ["/d", "/s", "/c", '"C:\\my^ bin\\npm.cmd ^^^"a^^^&b^^^" ^^^"^^^%X^^^%^^^""'],
    windowsRawArguments: true,
  });
  assert.deepEqual(launch(["C:/ruff.exe", "a&b"], "windows"), { program: "C:/ruff.exe", args: ["a&b"] });
});

Deno.test("a process tree is its descendants and our own group's orphans, and never the caller's", () => {
  const listing = "10 1 10\n20 10 20\n21 20 20\n22 21 22\n23 1 20\n24 10 20\n30 1 30\n";
  assert.deepEqual(membersOfTrees(listing, [21], 20).sort(), [21, 22, 23]);
  assert.deepEqual(membersOfTrees("10 1 10\n20 10 10\n21 20 10\n23 1 10\n", [21], 20), [21]);
  assert.deepEqual([treeKiller([7], "windows"), treeKiller([7], "darwin")], [[
    "taskkill",
    "/T",
    "/F",
    "/PID",
    "7",
  ], undefined]);
});

Deno.test("each system's notifier gets the text as arguments or data", () => {
  const alert = { title: '-a "é"', body: "<b> & \\n" };
  const route = (os, variables = {}, wsl = false) =>
    routeFor(alert, { os, wsl, env: environment(variables) });
  assert.deepEqual(route("linux").argv.slice(-3), ["--", '-a "é"', "&lt;b&gt; &amp; \\\\n"]);
  assert.deepEqual(route("darwin").argv.slice(-3), ["--", alert.title, alert.body]);
  for (const { argv, input } of [route("windows"), route("linux", {}, true)]) {
    assert.deepEqual([argv[0], JSON.parse(input), /[^ -~]/.test(input), argv.join().includes("<b>")], [
      "powershell.exe",
      alert,
      false,
      false,
    ]);
  }
  const names = [{ TERM: "xterm-kitty" }, { TERM_PROGRAM: "iTerm.app" }, { SSH_TTY: "x" }, {
    TERM: "foot",
    TMUX: "x",
  }].map((v) => route("linux", v).name);
  assert.deepEqual(names, [
    "the terminal (OSC 99)",
    "the terminal (OSC 9)",
    "the terminal (OSC 9)",
    "notify-send",
  ]);
});
