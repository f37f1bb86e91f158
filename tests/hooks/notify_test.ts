import assert from "node:assert/strict";
import { PROMPT, STOP } from "../../scripts/sandbox.ts";
import { assertSilent, pathWith, POSIX, test } from "../support/test.ts";

const ASKS = { hook_event_name: "Notification", notification_type: "permission_prompt", message: "May I?" };
const IDLE = { ...ASKS, notification_type: "idle_prompt", message: "Waiting" };
const GHOSTTY = { env: { TERM_PROGRAM: "ghostty" } };
const alert = async (box, event, hooks = "notify") => (await box.hook(hooks, event, GHOSTTY)).sequence;

test("a question alerts with the project and the branch, as text", async (box) => {
  assert.equal(
    await alert(box, { ...ASKS, message: "Run\x1b[31m it;\x07\nnow?" }),
    "\x1b]777;notify;my project (main);Run it, now?\x07",
  );
  assert.equal(await alert(box, { ...ASKS, notification_type: "auth_success" }), undefined);
  assert.equal(await alert(box, { ...ASKS, agent_id: "a1" }), undefined);
});

test("a short turn ends quietly, and its idle reminder alerts", async (box) => {
  await alert(box, PROMPT);
  assert.equal(await alert(box, STOP), undefined);
  assert.match(await alert(box, IDLE), /Waiting/);
});

test("a long turn alerts once, and not while it or background work goes on", async (box) => {
  box.config({ notify: { minSeconds: 0 } });
  await alert(box, PROMPT, "stop-gate notify");
  assert.equal(await alert(box, { ...STOP, background_tasks: [{ id: "1" }] }), undefined);
  assert.equal(await alert(box, IDLE), undefined);
  box.write({ "a.py": "x = typo\n" });
  assert.equal(await alert(box, STOP, "stop-gate notify"), undefined);
  box.write({ "a.py": "x = 1\n" });
  assert.match(await alert(box, STOP, "stop-gate notify"), /;Done\./);
  assert.equal(await alert(box, IDLE), undefined);
});

test("only subagents and workflows hold an alert back", async (box) => {
  box.config({ notify: { minSeconds: 0 } });
  const alerts = { shell: true, monitor: true, subagent: false, workflow: false };
  for (const [type, expected] of Object.entries(alerts)) {
    await alert(box, PROMPT);
    assert.equal(
      await alert(box, { ...STOP, background_tasks: [{ id: "1", type }] }) !== undefined,
      expected,
      type,
    );
  }
});

test("an API failure that ends a turn alerts, however short the turn", async (box) => {
  await alert(box, PROMPT);
  const failure = {
    hook_event_name: "StopFailure",
    error: "rate_limit",
    last_assistant_message: "Limit reached",
  };
  assert.match(await alert(box, failure), /;The turn ended with an error\. Limit reached/);
  assert.equal(await alert(box, IDLE), undefined);
});

test("a command from config gets the title and the body as arguments", async (box) => {
  box.script("send", `printf '%s\\n' "$@" > '${box.top}/sent'`);
  box.config({ notify: { command: ["./send", "topic"] } });
  assertSilent(await box.hook("notify", { ...ASKS, message: "--help $(id) 'a'" }, GHOSTTY));
  assert.equal(box.read(`${box.top}/sent`), "topic\nmy project (main)\n --help $(id) 'a'\n");
  assert.equal((await box.tenter(["notify", "--test"])).stdout, "Sent through the command ./send.\n");
}, POSIX);

test("a notifier that is missing or hangs gives way to the bell", async (box) => {
  assert.equal((await box.hook("notify", ASKS, { env: pathWith(box, []) })).sequence, "\x07");
  for (const name of ["notify-send", "osascript"]) box.script(`${box.bin}/${name}`, "sleep 60");
  const { code, sequence } = await box.hook("notify", ASKS);
  assert.deepEqual([code, sequence], [0, "\x07"]);
}, POSIX);
