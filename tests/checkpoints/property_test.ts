import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createSandbox } from "../../scripts/sandbox.ts";
import { contentsOf, conversationIn, undo } from "../support/conversation.ts";
import { POSIX, test } from "../support/test.ts";

// Some names are each other's folders, so that files and folders change places.
const NAMES = [
  "a.txt",
  "d",
  "d/b.txt",
  "d/e/c",
  "sp ace.md",
  "new\nline",
  "-rf",
  "é中😀",
  '*[x]"\\',
  "x.secret",
  "constructor",
  ":(top)q",
];
const CONTENTS = [
  "",
  "aaaa\n",
  "bbbb\n",
  "one\r\ntwo\r\n",
  "one\ntwo\n",
  "one\r\ntwo\n",
  "\ufeffbom\n",
  "\0\x01bin",
  "$Id$\n",
];

const path = fc.constantFrom(...NAMES);
const change = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ kind: fc.constant("write"), path, text: fc.constantFrom(...CONTENTS) }),
  },
  fc.record({ kind: fc.constant("delete"), path }),
  fc.record({ kind: fc.constant("same size"), path }),
  fc.record({ kind: fc.constant("mode"), path, mode: fc.constantFrom(0o600, 0o644, 0o755, 0o640) }),
  fc.record({ kind: fc.constant("link"), path, target: fc.constantFrom("a.txt", "d", "nowhere") }),
  fc.record({ kind: fc.constant("move"), path, to: path }),
);
const changes = fc.array(change, { minLength: 3, maxLength: 12 });

function lstat(path) {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Clears the way for a file, without following any link. */
function makeRoom(box, name) {
  const parts = name.split("/");
  for (let depth = 1; depth <= parts.length; depth++) {
    const at = box.at(parts.slice(0, depth).join("/"));
    const isLast = depth === parts.length;
    if (lstat(at) && (isLast || !lstat(at).isDirectory)) Deno.removeSync(at, { recursive: true });
    if (!isLast && !lstat(at)) Deno.mkdirSync(at);
  }
}

function play(box, { kind, path: name, ...details }) {
  const at = box.at(name);
  const isFile = /^\d/.test(contentsOf(box.root)[name]);
  if (kind === "write" || kind === "delete" || kind === "link") {
    if (kind !== "write" || !isFile) makeRoom(box, name);
    if (kind === "write") Deno.writeTextFileSync(at, details.text);
    if (kind === "link") Deno.symlinkSync(details.target, at);
  } else if (isFile && kind === "mode") Deno.chmodSync(at, details.mode);
  else if (isFile && kind === "same size") {
    Deno.writeFileSync(
      at,
      Deno.readFileSync(at).map((byte) => byte > 96 && byte < 122 ? byte + 1 : byte),
    );
  } else if (isFile) {
    Deno.renameSync(at, `${box.top}/moving`);
    makeRoom(box, details.to);
    Deno.renameSync(`${box.top}/moving`, box.at(details.to));
  }
}

test("undo restores any changes exactly, and undoing it restores those", async () => {
  const setups = fc.constantFrom("plain", "autocrlf", "attributes", "no git");
  const property = fc.asyncProperty(
    setups,
    changes,
    changes,
    changes,
    async (setup, committed, unsaved, call) => {
      const box = createSandbox({ git: setup !== "no git" });
      try {
        box.write({
          ".gitignore": "*.secret\n",
          ".gitattributes": setup === "attributes" ? "* text=auto eol=crlf ident\n" : "",
        });
        if (setup === "autocrlf") box.git("config", "core.autocrlf", "true");
        for (const step of committed) play(box, step);
        if (setup !== "no git") box.commit();
        const claude = conversationIn(box);
        await claude.prompt();
        for (const step of unsaved) play(box, step);
        const before = contentsOf(box.root);
        await claude.opaque(() => call.forEach((step) => play(box, step)));
        const after = contentsOf(box.root);
        if (Object.keys({ ...before, ...after }).every((name) => before[name] === after[name])) return;
        for (const expected of [before, after]) {
          const { code, lines } = await undo(box, "last");
          assert.equal(code, 0, lines.join("\n"));
          assert.deepEqual(contentsOf(box.root), expected);
        }
      } finally {
        box.remove();
      }
    },
  );
  const numRuns = Number(Deno.env.get("TENTER_TEST_RUNS") ?? 20);
  await fc.assert(property, {
    seed: Number(Deno.env.get("TENTER_TEST_SEED") ?? 12),
    numRuns,
    endOnFailure: true,
  });
}, POSIX);
