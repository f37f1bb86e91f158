import assert from "node:assert/strict";
import { BINARY } from "../../scripts/sandbox.ts";
import { succeeds } from "../../scripts/workspace.ts";
import { test } from "../support/test.ts";

const HAS_SERVER = ["dunst", "xvfb-run", "dbus-run-session", "notify-send"].every((name) =>
  succeeds(["which", name])
);

test("a real notification server shows quotes, <b> and a leading dash as text", async (box) => {
  const message = `-u "it's" <b>bold</b> & $(id) C:\\new`;
  box.write({ dunstrc: '[global]\nmarkup = full\nformat = "%b"\n' });
  // dunst's history has the text as it was rendered, with markup that is not markup escaped.
  const session = `dunst -config dunstrc 2>/dev/null &
    for i in $(seq 100); do dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames | grep -q Notifications && break; sleep 0.1; done
    "$0" notify >&2; dunstctl close-all; dunstctl history; kill $!`;
  const input = box.event({
    hook_event_name: "Notification",
    notification_type: "permission_prompt",
    message,
  });
  const { stdout, stderr } = await box.run([
    "xvfb-run",
    "-a",
    "dbus-run-session",
    "--",
    "sh",
    "-c",
    session,
    BINARY,
  ], { input });
  const [[shown, ...others]] = JSON.parse(stdout).data;
  assert.deepEqual([shown.summary.data, others, stderr.includes("terminalSequence")], [
    "my project (main)",
    [],
    false,
  ]);
  assert.equal(shown.message.data, `-u "it's" &lt;b&gt;bold&lt;/b&gt; &amp; $(id) C:\\new`);
}, { ignore: !HAS_SERVER });
