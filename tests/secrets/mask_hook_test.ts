import assert from "node:assert/strict";
import { shell } from "../../scripts/sandbox.ts";
import { assertSilent, test } from "../support/test.ts";
import { GITHUB_TOKEN, KEY_LINES, madeUp, PRIVATE_KEY } from "./made_up.ts";

const [PAY, NESTED, AWS, SHELL] = ["pay", "nested", "aws", "shell"].map((seed) => madeUp(seed));

const after = (tool_name, tool_response, tool_input = { command: "node app.js" }) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  tool_response,
});
const printed = (stdout) => after("Bash", { stdout, stderr: "", interrupted: false });

async function replacement(box, event, options) {
  const { stdout } = await box.hook("mask-secrets", event, options);
  return stdout ? JSON.parse(stdout).hookSpecificOutput.updatedToolOutput : undefined;
}

test("values from the project, the home folder and the environment are masked, and stored nowhere", async (box) => {
  box.write({
    ".env": `\ufeffPAY_KEY=${PAY}\r\nPORT=3000\r\n`,
    "services/api/.env.local": `SESSION_SECRET=${NESTED}\n`,
    [`${box.home}/.aws/credentials`]: `[default]\naws_secret_access_key = ${AWS}\n`,
  });
  const output = await replacement(box, printed(`PAY_KEY=${PAY}\n3000 ${NESTED} ${AWS} ${SHELL}`), {
    env: { CI_TOKEN: SHELL },
  });
  assert.deepEqual(output, {
    stdout:
      "PAY_KEY=[hidden:PAY_KEY]\n3000 [hidden:SESSION_SECRET] [hidden:aws_secret_access_key] [hidden:CI_TOKEN]",
    stderr: "",
    interrupted: false,
  });
  assertSilent(await box.hook("mask-secrets", printed("listening on 3000")));
  assert.ok(!box.exists(`${box.home}/.local/state`));
});

test("each tool's result keeps its shape", async (box) => {
  box.write({ ".env": `PAY_KEY=${PAY}\n` });
  const file = { file_path: box.at("a.py") };
  const lines = PRIVATE_KEY.trim().split("\n").map((line) => ` ${line}`);
  const results = [
    [
      "Read",
      { type: "text", file: { filePath: file.file_path, content: `a = "${PAY}"`, numLines: 1 } },
      file,
    ],
    ["Grep", { mode: "content", filenames: [], content: `a.py:1:${PAY}` }, { pattern: "a" }],
    ["Edit", { originalFile: PAY, structuredPatch: [{ oldStart: 1, lines }] }, file],
    ["mcp__db__query", [{ type: "text", text: `{"a":"${PAY}"}` }], {}],
    ["mcp__db__query", PAY, {}],
  ];
  for (const [tool, response, input] of results) {
    const expected = JSON.stringify(response).replaceAll(PAY, "[hidden:PAY_KEY]");
    const withoutKey = KEY_LINES.reduce((text, line) => text.replace(line, "[hidden:private-key]"), expected);
    assert.deepEqual(await replacement(box, after(tool, response, input)), JSON.parse(withoutKey), tool);
  }
});

test("the person hears once, by name, what a failing command let through", async (box) => {
  box.write({ ".env": `PAY_KEY=${PAY}\n` });
  const failure = {
    ...shell("node app.js"),
    hook_event_name: "PostToolUseFailure",
    error: `Exit code 1\n${PAY} ${GITHUB_TOKEN}`,
  };
  const { notice, context } = await box.hook("mask-secrets", failure);
  assert.equal(
    notice,
    "Tenter: the model has seen PAY_KEY, github-token, because the output of a call that fails cannot be masked. " +
      "Rotate those that are live.",
  );
  assert.equal(context, undefined);
  assertSilent(await box.hook("mask-secrets", failure));
});

test("config adds and exempts names, and a project exempts none for a person who has the section", async (box) => {
  box.write({ ".env": `SEAT=${PAY}\nMAPS_KEY=${NESTED}\n` });
  box.config({ "mask-secrets": { names: ["SEAT"], exempt: ["MAPS_*"] } });
  assert.equal((await replacement(box, printed(`${PAY} ${NESTED}`))).stdout, `[hidden:SEAT] ${NESTED}`);
  box.write({ [`${box.home}/.claude/tenter.jsonc`]: '{ "mask-secrets": {} }' });
  assert.equal(
    (await replacement(box, printed(`${PAY} ${NESTED}`))).stdout,
    "[hidden:SEAT] [hidden:MAPS_KEY]",
  );
});

test("a refusal and its line in the log are masked", async (box) => {
  box.write({ ".env": `PAY_KEY=${PAY}\n` });
  const { reason } = await box.hook("bash-guard", shell(`git push -f origin ${PAY}`));
  const { stdout } = await box.tenter(["log", "--json"]);
  for (const text of [reason, stdout]) assert.match(text, /git push -f origin \[hidden:PAY_KEY\]/);
});
