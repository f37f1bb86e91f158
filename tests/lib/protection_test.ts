import assert from "node:assert/strict";
import { parseConfig } from "../../lib/config/parse.ts";
import { isEnabled, protectionOf } from "../../lib/config/protection.ts";

function configsOf(project, user = "{}") {
  const [own, personal] = [project, user].map(parseConfig);
  return { project: own.config, user: personal.config, problems: [...personal.problems, ...own.problems] };
}

const doubted = (text) =>
  ["bash-guard", "file-guard"].filter((guard) => protectionOf(configsOf(text), guard).doubt);

Deno.test("a guard is in doubt only while one of its protections may be lost", () => {
  const both = ["bash-guard", "file-guard"];
  const cases = {
    '{ "bash-guard": { "protected": ["a"] } "notify": {} }': both,
    "{ “bash-guard”: { “protected”: [“a”] } }": both,
    '{ "file-guard": { "exclude": ["a"] }': ["file-guard"],
    '{ "file-guard": { "protected": "a" } }': both,
    '{ "bash-guard": { "custom": [{ "program": "rm" }] } }': ["bash-guard"],
    '{ "bash-guard": { "rules": { "git.stash": "never" } } }': both,
    '{ "bash-guard": ["a"] }': both,
    '[{ "bash-guard": {} }]': both,
    '{ "notify": {} "format": {} }': [],
    '{ "bash-guard": { "typo": 1, "exempt": "x" }, "other": 1 }': [],
    '{ "bash-guard": {}, "bash-guard": {} }': [],
  };
  for (const [text, expected] of Object.entries(cases)) assert.deepEqual(doubted(text), expected, text);
});

Deno.test("both halves of a duplicate key, and the sound entries beside a bad one, still protect", () => {
  const text = `{
    "bash-guard": { "protected": ["a", 7], "rules": { "git.stash": "deny", "git.clean": 1 } },
    "bash-guard": { "protected": ["b"], "rules": { "git.stash": "ask" }, "protected": ["c"],
      "custom": [{ "program": "rm" }, { "program": "pip", "message": "Use uv" }] } }`;
  const protection = protectionOf(configsOf(text), "bash-guard");
  assert.deepEqual(protection.protected, ["a", "b", "c"]);
  assert.equal(protection.verdictOf({ id: "git.stash", verdict: "ask" }), "deny");
  assert.deepEqual(protection.custom.map(({ program }) => program), ["pip"]);
});

Deno.test("neither a mistake nor a project loosens a protection", () => {
  const loose = '"enabled": false, "exclude": [".env"], "rules": { "secret.read": "off" }';
  const stateOf = (configs) => {
    const { selection, verdictOf } = protectionOf(configs, "file-guard");
    return [
      isEnabled(configs, "file-guard"),
      selection.exclude,
      verdictOf({ id: "secret.read", verdict: "deny" }),
    ];
  };
  assert.deepEqual(stateOf(configsOf(`{ "file-guard": { ${loose} } }`)), [false, [".env"], "off"]);
  assert.deepEqual(stateOf(configsOf(`{ "file-guard": { ${loose}, "typo": 1 } }`)), [
    true,
    undefined,
    "deny",
  ]);
  const personal = '{ "bash-guard": { "rules": { "secret.read": "deny" } } }';
  assert.deepEqual(stateOf(configsOf(`{ "file-guard": { ${loose} } }`, personal)), [true, undefined, "deny"]);
});
