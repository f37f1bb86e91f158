import { BINARY, PROMPT, type Sandbox, shell, STOP } from "../sandbox.ts";
import { ruffFolder } from "../tools.ts";
import { compare } from "./measure.ts";
import { EMPTY, pythonModule, staged } from "./stage.ts";

const filesOf = (count: number, { folder, text }: { folder: string; text: string }) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`${folder}/d${i % 100}/m${i}.py`, text]));

/** Starts a turn in which one call does what `change` does. A change between calls would be the person's. */
async function playTurn(box: Sandbox, change: () => void): Promise<void> {
  const call = { ...shell("./generate"), tool_use_id: crypto.randomUUID() };
  const result = { tool_response: { stdout: "", stderr: "" }, duration_ms: 10 };
  await box.hook("checkpoint stop-gate", PROMPT);
  await box.hook("checkpoint", call);
  change();
  await box.hook("checkpoint stop-gate", { ...call, ...result, hook_event_name: "PostToolUse" });
}

export function largeRepository(): Promise<void> {
  return staged(async ({ box, handler, sends }) => {
    box.commit(filesOf(50_000, { folder: "src", text: "x = 1\n" }));
    // Git rereads files that are as new as its index, until the index is written again.
    await new Promise((resolve) => setTimeout(resolve, 1100));
    box.git("status");
    await compare("A repository of 50,000 files", {
      box,
      rounds: 25,
      contenders: [
        { name: "git status", argv: ["git", "--no-optional-locks", "status", "--porcelain", "-uall"] },
        EMPTY,
        {
          name: "the prompt handler",
          argv: handler("UserPromptSubmit", "stop-gate"),
          prepare: sends(PROMPT),
          prints: /^$|Git: /,
        },
        { name: "Stop with nothing changed", argv: handler("Stop", "stop-gate"), prepare: sends(STOP) },
        {
          name: "bash-guard, find -delete",
          argv: handler("PreToolUse", "bash-guard"),
          prepare: sends(shell("find . -name '*.pyc' -delete")),
        },
      ],
    });
  });
}

export function gates(): Promise<void> {
  return staged(async ({ box, handler, sends }) => {
    const text = pythonModule("bisect");
    const [few, many] = [{ count: 200, folder: "few" }, { count: 2_000, folder: "many" }];
    const change = ({ count, folder }: typeof few, line = "") =>
      box.write(filesOf(count, { folder, text: text + line }));
    for (const set of [few, many]) change(set);
    box.commit({ "ruff.toml": "" });
    const commit = (set: typeof few) => sends(shell(`git add ${set.folder} && git commit -m x`));
    const stop = (set: typeof few) => async (round: number) => {
      box.git("checkout", "-q", ".");
      await playTurn(box, () => change(set, `y = ${round}\n`));
      return { input: box.event(STOP) };
    };
    for (const set of [few, many]) change(set, "y = 1\n");
    const [commitGate, stopGate] = [handler("PreToolUse", "commit-gate"), handler("Stop", "stop-gate")];
    await compare("The commit gate, on files with old findings", {
      box,
      rounds: 5,
      contenders: [
        { name: "200 changed files", argv: commitGate, prepare: commit(few) },
        { name: "2,000 changed files", argv: commitGate, prepare: commit(many) },
        { name: "tenter check on all 2,200", argv: [BINARY, "check"], prints: /2200 changed/ },
      ],
    });

    box.script(`${box.bin}/ruff`, `echo >> '${box.top}/starts'; exec '${ruffFolder()}/ruff' "$@"`);
    await box.run(commitGate, commit(few)());
    console.log(`\nThe commit of 200 files starts ruff ${box.read(`${box.top}/starts`).length} times.`);
    Deno.removeSync(`${box.bin}/ruff`);

    await compare("The stop gate, on the same files", {
      box,
      rounds: 5,
      contenders: [
        { name: "200 changed files", argv: stopGate, prepare: stop(few), prints: /200 files changed/ },
        { name: "2,000 changed files", argv: stopGate, prepare: stop(many), prints: /2000 files changed/ },
      ],
    });
  });
}

export function undo(): Promise<void> {
  return staged(async ({ box }) => {
    box.commit();
    const afterLossOf = (count: number) => async () => {
      const names = Array.from({ length: count }, (_, i) => `drafts/${i}.txt`);
      box.write(Object.fromEntries(names.map((name) => [name, `${name}\n`.repeat(200)])));
      await playTurn(box, () => Deno.removeSync(box.at("drafts"), { recursive: true }));
      return {};
    };
    const argv = [BINARY, "undo", "last"];
    await compare("Undo", {
      box,
      rounds: 5,
      contenders: [
        { name: "1,000 deleted files", argv, prepare: afterLossOf(1_000), prints: /restored/ },
        { name: "the list of steps", argv: [BINARY, "undo"], prints: /generate/ },
      ],
    });
  });
}

/** For the peak of memory. No tool serves these files. */
export function dataFiles(): Promise<void> {
  return staged(async ({ box, handler, sends }) => {
    const rows = Array.from({ length: 240_000 }, (_, i) => `${i},some name,12.5\n`).join("");
    const write = (round: number) => {
      for (let i = 0; i < 100; i++) box.write({ [`data/${i}.csv`]: `${round},${i}\n${rows}` });
    };
    let turns = 0;
    box.commit();
    await compare("100 new files of 5 MB", {
      box,
      rounds: 1,
      contenders: [{
        name: "the stop gate",
        argv: handler("Stop", "stop-gate"),
        async prepare() {
          await playTurn(box, () => write(turns++));
          return { input: box.event(STOP) };
        },
        prints: /100 files changed/,
      }, {
        name: "the commit gate",
        argv: handler("PreToolUse", "commit-gate"),
        prepare: sends(shell("git add -A && git commit -m x")),
      }],
    });
  });
}

export function others(): Promise<void> {
  return staged(async ({ box, handler, sends }) => {
    box.commit({
      "auth.py": "ok = 1\n",
      "test_auth.py": "import auth\n\n\ndef test_ok():\n    assert auth.ok\n",
    });
    await box.tenter(["tests", "allow"]);
    const terminal = { TERM_PROGRAM: "ghostty" };
    const question = box.event({
      hook_event_name: "Notification",
      notification_type: "permission_prompt",
      message: "May I?",
    });
    const entry = {
      time: "2027-01-01T00:00:00Z",
      project: box.root,
      hook: "bash-guard",
      action: "asked",
      rule: "git.stash",
      subject: "git stash drop",
    };
    box.write({ [`${box.home}/.local/state/tenter/log.jsonl`]: `${JSON.stringify(entry)}\n`.repeat(10_000) });
    const command = (line: string, prints: RegExp) => ({
      name: `tenter ${line}`,
      argv: [BINARY, ...line.split(" ")],
      prints,
    });
    await compare("The other hooks, and the commands", {
      box,
      rounds: 15,
      contenders: [
        EMPTY,
        {
          name: "the prompt handler",
          argv: handler("UserPromptSubmit", "notify"),
          prepare: sends(PROMPT),
          prints: /^$|Git: /,
        },
        { name: "Stop with nothing changed", argv: handler("Stop", "notify"), prepare: sends(STOP) },
        {
          name: "notify",
          argv: handler("Notification", "notify"),
          prepare: () => ({ input: question, env: terminal }),
          prints: /May I/,
        },
        {
          name: "commit-gate, no commit",
          argv: handler("PreToolUse", "commit-gate"),
          prepare: sends(shell("git log --grep commit")),
        },
        {
          name: "pytest",
          argv: ["pytest", "-q", "-p", "no:cacheprovider"],
          prepare: () => ({ env: { PYTHONDONTWRITEBYTECODE: "1" } }),
          prints: /1 passed/,
        },
        {
          name: "post-edit handler with related-tests",
          argv: handler("PostToolUse", "related-tests"),
          prepare: sends(box.edit("auth.py", "ok = 1\n")),
          against: "pytest",
        },
        {
          name: "cleanup",
          argv: handler("SessionEnd", "cleanup"),
          prepare: sends({ hook_event_name: "SessionEnd" }),
        },
        command("--help", /Usage/),
        command("explain ls", /Verdict/),
        command("tests", /pytest/),
        command("install --with related-tests", /registered/),
        command("uninstall --dry-run", /Would remove/),
        { ...command("log --summary", /^10000/), name: "tenter log --summary, 10,000 entries" },
        command("doctor", /All is well/),
      ],
    });
  }, ["--with", "related-tests"]);
}
