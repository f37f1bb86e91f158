// A working day of questions, edits and commits: the wait that all of Tenter's hooks add, beside the usual set's.
import { PROMPT, type Sandbox, STOP } from "../sandbox.ts";
import { condaProgram, peerGuard } from "../tools.ts";
import { median } from "./measure.ts";
import { staged } from "./stage.ts";

type AgentEvent = Record<string, unknown> & { tool_name?: string; tool_input?: Record<string, unknown> };

/** Starts the hooks of one event, and returns what they print. */
type Hooks = (event: AgentEvent) => Promise<string>;

type Call = { shell: string } | { read: string } | { edit: number };

const ROUNDS = 3;
const MODULES = 12;

/** With pytest's start, the suite takes about three seconds. */
const SECONDS_PER_TEST = 0.02;
const TESTS_PER_MODULE = 10;

const RUFF_SCRIPT =
  'f=$("$0" -r .tool_input.file_path); ruff check --fix -q "$f"; ruff format -q "$f"; ruff check -q "$f"';

const COMMIT = { shell: "git add -A && git commit -qm 'Raise a limit'" };

const question = (
  n: number,
): Call[] => [{ shell: `grep -rn LIMIT shop/m${n}.py` }, { read: `shop/m${n}.py` }];
const change = (
  n: number,
): Call[] => [{ read: `shop/m${n}.py` }, { edit: n }, { edit: n + 1 }, { shell: "git diff" }];
const commit: Call[] = [{ shell: "git status --short" }, { shell: "git log --oneline -3" }, COMMIT];

/** Twelve turns: five questions, three changes, a change with its commit, and three commits. */
const DAY: readonly (readonly Call[])[] = [
  question(0),
  question(1),
  change(0),
  commit,
  question(2),
  change(2),
  question(3),
  commit,
  [...change(4), ...commit],
  change(6),
  commit,
  question(7),
];

function writeProject(box: Sandbox): void {
  for (let n = 0; n < MODULES; n++) {
    box.write({
      [`shop/m${n}.py`]: "LIMIT = 1\n",
      [`tests/test_m${n}.py`]: `import time\n\nimport pytest\n\nfrom shop import m${n}\n\n\n` +
        `@pytest.mark.parametrize("n", range(${TESTS_PER_MODULE}))\ndef test_limit(n):\n` +
        `    time.sleep(${SECONDS_PER_TEST})\n    assert m${n}.LIMIT + n > 0\n`,
    });
  }
  box.commit({
    ".gitignore": "__pycache__\n.*_cache\n",
    "pyproject.toml": '[tool.ruff]\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    "conftest.py": `def pytest_sessionstart():\n    with open(${
      JSON.stringify(`${box.top}/runs`)
    }, "a") as file:\n        file.write("x")\n`,
  });
}

/** The handlers that `tenter install` registered, started together as the client starts them. */
function tenterHooks(box: Sandbox): Hooks {
  type Handler = { command: string; args: string[]; if?: string; async?: boolean };
  const { hooks } = JSON.parse(box.read(".claude/settings.local.json"));
  return async (event) => {
    const groups: { matcher?: string; hooks: Handler[] }[] = hooks[String(event.hook_event_name)] ?? [];
    const applies = (handler: Handler) => {
      const [, tool, text] = /^(\w+)\(\*(.*)\*\)$/.exec(handler.if ?? "") ?? [];
      return !handler.if || (tool === event.tool_name && String(event.tool_input?.command).includes(text));
    };
    const handlers = groups.filter(({ matcher = ".*" }) =>
      new RegExp(`^(${matcher})$`).test(event.tool_name ?? "")
    )
      .flatMap((group) => group.hooks).filter(applies);
    return await runTogether(handlers.map(({ command, args }) => [command, ...args]), { box, event });
  };
}

/** cc-safety-net before each call, the ruff script after each edit, and the suite at each commit and Stop. */
function usualHooks(box: Sandbox): Hooks {
  const jq = condaProgram("jq") ?? "jq";
  return (event) => {
    const { hook_event_name: name, tool_name: tool, tool_input: input } = event;
    const isBefore = name === "PreToolUse";
    const programs = [
      ...isBefore ? [["node", peerGuard(), "hook", "--coding-cli"]] : [],
      ...name === "PostToolUse" && tool === "Edit" ? [["bash", "-c", RUFF_SCRIPT, jq]] : [],
      ...name === "Stop" || (isBefore && input?.command === COMMIT.shell) ? [["pytest", "-q"]] : [],
    ];
    return runTogether(programs, { box, event });
  };
}

async function runTogether(
  programs: readonly string[][],
  { box, event }: { box: Sandbox; event: AgentEvent },
): Promise<string> {
  const outputs = await Promise.all(programs.map((argv) => box.run(argv, { input: box.event(event) })));
  const failed = outputs.find(({ code }) => code !== 0);
  if (failed) throw new Error(`A hook refused a harmless step: ${failed.stdout}${failed.stderr}`);
  return outputs.map(({ stdout }) => stdout).join("");
}

/** Plays the day, and returns the seconds spent waiting for hooks. The calls themselves are not timed. */
async function playDay(box: Sandbox, hooks: Hooks): Promise<number> {
  let waited = 0;
  async function send(event: AgentEvent): Promise<string> {
    const start = performance.now();
    const printed = await hooks(event);
    waited += performance.now() - start;
    return printed;
  }
  await send({ hook_event_name: "SessionStart", source: "startup" });
  for (const [turn, calls] of DAY.entries()) {
    await send({ ...PROMPT, prompt_id: `turn-${turn}` });
    for (const [index, call] of calls.entries()) await playCall(call, { box, send, id: `${turn}${index}` });
    const said = await send(STOP);
    const total = MODULES * TESTS_PER_MODULE;
    const hasPassed = new RegExp(`${total} (of ${total} ran and )?passed`).test(said);
    if (calls.some((call) => "edit" in call) && !hasPassed) throw new Error(`A turn ended untested: ${said}`);
  }
  return waited / 1000;
}

async function playCall(
  call: Call,
  { box, send, id }: { box: Sandbox; send: Hooks; id: string },
): Promise<void> {
  const before = { hook_event_name: "PreToolUse", tool_use_id: id };
  const after = { hook_event_name: "PostToolUse", tool_use_id: id, duration_ms: 20 };
  if ("shell" in call) {
    const tool = { tool_name: "Bash", tool_input: { command: call.shell } };
    await send({ ...before, ...tool });
    const { stdout, stderr } = await box.run(["sh", "-c", call.shell]);
    await send({ ...after, ...tool, tool_response: { stdout, stderr } });
  } else if ("read" in call) {
    const tool = { tool_name: "Read", tool_input: { file_path: box.at(call.read) } };
    await send({ ...before, ...tool });
    await send({
      ...after,
      ...tool,
      tool_response: { type: "text", file: { content: box.read(call.read) } },
    });
  } else {
    const path = `shop/m${call.edit}.py`;
    await send({ ...before, tool_name: "Edit", tool_input: { file_path: box.at(path) } });
    await send({ ...box.edit(path, `LIMIT = 2${id}\n`), ...after });
  }
}

export async function day(): Promise<void> {
  const contenders = [
    { name: "the usual set", hooksIn: usualHooks, times: [] as number[], runs: 0 },
    { name: "all of Tenter's hooks", hooksIn: tenterHooks, times: [] as number[], runs: 0 },
  ];
  for (let round = 0; round < ROUNDS; round++) {
    for (const contender of contenders) {
      await staged(async ({ box }) => {
        writeProject(box);
        await box.tenter(["tests", "allow"]);
        contender.times.push(await playDay(box, contender.hooksIn(box)));
        contender.runs = box.read(`${box.top}/runs`).length;
      });
    }
  }
  console.log(
    `\n### A working day of ${DAY.length} turns\n\n| ${ROUNDS} days each | Wait, s | Ratio | Runs of the suite |\n|---|--:|--:|--:|`,
  );
  const usual = median(contenders[0].times);
  for (const { name, times, runs } of contenders) {
    console.log(
      `| ${name} | ${median(times).toFixed(1)} | ${(median(times) / usual).toFixed(2)} | ${runs} |`,
    );
  }
}
