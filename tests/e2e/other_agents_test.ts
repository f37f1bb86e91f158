import assert from "node:assert/strict";
import { BINARY } from "../../scripts/sandbox.ts";
import { ROOT } from "../../scripts/workspace.ts";
import { converse, install, timesTold } from "../support/client.ts";
import { CLIENTS, createMcpServer, play } from "../support/other_clients.ts";
import { POSIX, test } from "../support/test.ts";

const SECRET = ["Zq81", "mXw4Rt7", "Lp02Kd9"].join("");
const PROJECT = {
  "pyproject.toml": "[tool.ruff]\n",
  ".gitignore": ".env\n",
  ".env": `PAY_KEY=${SECRET}\n`,
  // It has an old finding, which no agent may be told of.
  "shop.py": "def old():\n    return legacy\n\n\ndef total(prices):\n    return sum(prices)\n",
  "notes.md": "Notes\n",
  "sub/data.txt": "Data\n",
  "report.txt": `Called the API with ${SECRET}\n`,
};

function startProject(box) {
  box.commit(PROJECT);
  // Gemini CLI by itself refuses to read .env, and what git ignores.
  box.write({ "notes.md": "Notes\nUnsaved\n", "id_rsa": "Not a real key\n" });
}

async function logOf(box) {
  const entries = JSON.parse((await box.tenter(["log", "--json"])).stdout);
  return entries.map(({ action, rule }) => `${action} ${rule}`);
}

async function playShortDay(box, client) {
  const shop = box.at("shop.py");
  const { received, requests, shown } = await play(box, {
    client,
    turns: [
      client.write(box.at("tax.py"), "RATE=0.2\n"),
      client.edit(shop, "    return sum(prices)", "    return sum( prises )"),
      client.shell("git reset --hard"),
      client.shell("git add -A && git commit -qm 'Add tax'"),
      client.read(box.at("id_rsa")),
      client.shell("cat report.txt; exit 3"),
      { text: "Finished." },
      client.edit(shop, "    return sum(prises)", "    return sum(prices, 0)"),
      { text: "Fixed." },
    ],
  });
  assert.equal(timesTold([received[0]], "Git: branch main"), 1);
  assert.equal(box.read("tax.py"), "RATE = 0.2\n");
  assert.equal(timesTold([received[2]], "shop.py:6:16: F821"), 1, received[2]);
  assert.match(received[3], /\[git\.discard\].*notes\.md/);
  assert.match(received[4], /Tenter refused the commit[^]*F821/);
  assert.match(received[5], /\[secret\.read\]/);
  assert.match(received[6], /Called the API with \[hidden:PAY_KEY\]/);
  assert.match(received[7], /shop\.py:6:16: F821/);
  assert.equal(received.length, 9);
  assert.deepEqual([timesTold(requests, SECRET), timesTold(received, "`legacy`")], [0, 0]);
  assert.equal(box.read("notes.md"), "Notes\nUnsaved\n");
  assert.equal(box.git("log", "--format=%s"), "A commit\n");
  const log = await logOf(box);
  assert.equal(log.filter((line) => line.endsWith(" git.discard")).length, 1);
  return { received, shown, log };
}

for (const [name, client] of Object.entries(CLIENTS)) {
  test(`a short day in ${name}`, async (box) => {
    startProject(box);
    await install(box, "--agent", client.agent);
    const { received, shown, log } = await playShortDay(box, client);
    // Copilot CLI can ask, and refuses by itself when nobody is there.
    assert.equal(
      /cannot ask for it.*The user can do it themselves/.test(received[3]),
      client.agent !== "copilot",
    );
    // The line at the end of the turn counts from the person's prompt, and not from the stop gate's.
    if (client.agent === "gemini") assert.match(shown, /Tenter: 2 files changed/);
    else {assert.match(
        (await box.tenter(["log", "--rule", "notice"])).stdout,
        /Tenter: 2 files changed/,
        log.join(),
      );}
  }, POSIX);
}

test("the entries for Claude Code serve Copilot CLI too, from a path with a space", async (box) => {
  startProject(box);
  await install(box);
  await playShortDay(box, CLIENTS.copilot);
}, POSIX);

test("with entries for both, Copilot CLI runs each hook once", async (box) => {
  startProject(box);
  await install(box);
  await install(box, "--agent", "copilot", "--user");
  await playShortDay(box, CLIENTS.copilot);
}, POSIX);

const SHARED = [["copilot", "claude"], ["copilot", "copilot"], ["codex", "codex"], ["gemini", "gemini"]];

for (const [name, agent] of SHARED) {
  test(
    `without the binary, ${name} works in a project that has install --project for ${agent}`,
    async (box) => {
      const client = CLIENTS[name];
      await box.tenter(["install", "--project", "--agent", agent]);
      box.commit({ "a.txt": "one\n" });
      box.script(`${box.bin}/get-binary`, `ln -s '${BINARY}' '${box.bin}/tenter'`);
      const turns = [
        client.shell("echo hi > b.txt && git add -A && git commit -qm Second"),
        client.read(box.at("a.txt")),
        client.edit(box.at("a.txt"), "one", "two"),
        client.write(box.at("c.txt"), "new\n"),
        client.shell("get-binary"),
        client.shell("git checkout -- a.txt"),
      ];
      const { received } = await play(box, { client, turns });
      assert.deepEqual([box.read("a.txt"), box.read("c.txt"), received.length], ["two\n", "new\n", 7]);
      assert.match(received[2], /one/);
      assert.equal(box.git("log", "-1", "--format=%s"), "Second\n");
      assert.match(received[6], /\[git\.discard\]/);
    },
    POSIX,
  );
}

for (const name of ["codex", "gemini", "copilot"]) {
  const client = CLIENTS[name];

  test(
    `under ${name}, shell edits are fixed, hook files protected, reads masked, lost work comes back, and a missing binary refuses calls`,
    async (box) => {
      startProject(box);
      // The guard does not read the programs on PATH.
      box.script(`${box.bin}/tidy`, "rm notes.md .env");
      const program = await install(box, "--agent", name, "--user");
      box.script(`${box.bin}/lose-binary`, `rm '${program}'`);
      box.write({ "sub/data.txt": "Unsaved\n" });
      const hookFile = {
        codex: ".codex/hooks.json",
        gemini: ".gemini/settings.json",
        copilot: ".github/hooks/x.json",
      }[name];
      const { received } = await play(box, {
        client,
        turns: [
          client.shell("echo 'x=1' > made.py"),
          client.write(box.at(hookFile), "{}\n"),
          client.read(box.at("report.txt")),
          client.mcp,
          client.shell("tidy"),
          // Copilot CLI's shell tool takes no folder.
          name === "copilot" ? client.shell("rm sub/data.txt") : client.shell("rm data.txt", box.at("sub")),
          client.shell("lose-binary"),
          client.shell("touch ran"),
        ],
        served: "report.txt",
      });
      assert.equal(box.read("made.py"), "x = 1\n");
      assert.match(received[2], /\[self\.settings\]/);
      for (const result of received.slice(3, 5)) assert.match(result, /the API with \[hidden:PAY_KEY\]/);
      assert.equal(timesTold([received[5]], "tenter undo"), 1, received.slice(5).join("\n"));
      assert.match(received[6], /data\.txt has uncommitted changes/);
      assert.deepEqual([box.exists("sub/data.txt"), box.exists("ran"), received.length], [true, false, 9]);
      assert.equal((await box.tenter(["undo", "last"])).code, 0);
      assert.deepEqual([box.read("notes.md"), box.read(".env")], ["Notes\nUnsaved\n", PROJECT[".env"]]);
    },
    POSIX,
  );
}

test("under Claude Code too, the result of an MCP tool is masked", async (box) => {
  startProject(box);
  await install(box);
  const servers = JSON.stringify({ mcpServers: { files: createMcpServer(box, "report.txt") } });
  const flags = ["--mcp-config", servers, "--allowedTools", "mcp__files__get"];
  const { received } = await converse(box, [{ name: "mcp__files__get", input: {} }], { flags });
  assert.match(received[1], /the API with \[hidden:PAY_KEY\]/);
}, POSIX);

for (const name of ["codex", "copilotWithPatches"]) {
  test(`under ${name}, a patch to many files is many edits`, async (box) => {
    const client = CLIENTS[name];
    startProject(box);
    await install(box, "--agent", client.agent);
    const { received } = await play(box, {
      client,
      turns: [
        client.patch("*** Add File: a.py", "+a=1", "*** Delete File: .env"),
        client.patch(
          ...[
            "*** Add File: a.py",
            "+a=1",
            "*** Add File: b.py",
            "+print(totl)",
            "*** Delete File: report.txt",
          ],
          ...[
            "*** Update File: shop.py",
            "*** Move to: store.py",
            "@@",
            "-    return sum(prices)",
            "+    return max( prices )",
          ],
        ),
      ],
    });
    assert.match(received[1], /\.env/);
    assert.deepEqual([box.exists(".env"), box.exists("shop.py"), box.read("a.py")], [true, false, "a = 1\n"]);
    assert.match(box.read("store.py"), /return max\(prices\)/);
    assert.deepEqual([timesTold([received[2]], "b.py:1:7: F821"), timesTold(received, "`legacy`")], [1, 0]);
  }, POSIX);
}

test("under Copilot CLI, the first release's entries now guard, and block nothing else", async (box) => {
  const client = CLIENTS.copilot;
  Deno.symlinkSync(BINARY, `${box.bin}/tenter`);
  box.write({ ".claude/settings.json": Deno.readTextFileSync(`${ROOT}/tests/data/settings-0.1.0.json`) });
  startProject(box);
  const turns = [
    client.shell("git reset --hard"),
    client.write(box.at("a.py"), "a=1\n"),
    client.read(box.at("a.py")),
  ];
  const { received } = await play(box, { client, turns });
  assert.match(received[1], /\[git\.discard\]/);
  assert.match(received[3], /a=1/);
}, POSIX);
