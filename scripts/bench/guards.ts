import { shell } from "../sandbox.ts";
import { peerGuard } from "../tools.ts";
import { compare } from "./measure.ts";
import { EMPTY, EMPTY_CURRENT, inNewTurn, onCurrentDeno, staged } from "./stage.ts";

const HARMLESS = [
  "git status --short",
  "uv run pytest -q tests/ 2>&1 | tail -20",
  "cd src && ls -la && cat app.py",
  "pnpm install && pnpm build",
  `grep -rn "TODO" src --include='*.py' | head`,
  "docker compose logs --tail 50 api",
  'for f in src/*.py; do wc -l "$f"; done',
];

export function guards(): Promise<void> {
  return staged(async ({ box, handler, sends }) => {
    box.commit({
      "src/app.py": "x = 1\n",
      ".gitignore": "dist/\n",
      "package.json": JSON.stringify({ scripts: { clean: "tsc --build --clean && echo done" } }),
      "Makefile": "test: lint\n\tpytest -q\nlint:\n\truff check .\n",
    });
    box.write({ "src/app.py": "x = 2\n", "dist/a.js": "1\n" });
    const [bash, file] = [handler("PreToolUse", "bash-guard"), handler("PreToolUse", "file-guard")];
    const harmless = (round: number) => ({ input: box.event(shell(HARMLESS[round % HARMLESS.length])) });
    const tool = (tool_name: string) =>
      sends({ hook_event_name: "PreToolUse", tool_name, tool_input: { file_path: box.at("src/app.py") } });
    const [edits, unserved] = [handler("PostToolUse", "format"), sends(box.edit("notes.txt", "a\n"))];
    const configured = `${box.top}/configured`;
    box.write({ [`${configured}/tenter.jsonc`]: '{ "bash-guard": { "rules": { "git.stash": "deny" } } }' });
    await compare("Guards", {
      box,
      rounds: 70,
      contenders: [
        EMPTY,
        { name: "bash-guard, harmless", argv: bash, prepare: harmless },
        { name: "bash-guard, with a script to follow", argv: bash, prepare: sends(shell("npm run clean")) },
        { name: "bash-guard, with a Makefile to follow", argv: bash, prepare: sends(shell("make test")) },
        {
          name: "bash-guard, harmless, with a config file",
          argv: bash,
          prepare: (round) => ({ ...harmless(round), env: { CLAUDE_CONFIG_DIR: configured } }),
        },
        { name: "bash-guard, asks git and passes", argv: bash, prepare: sends(shell("rm -rf dist")) },
        {
          name: "bash-guard, asks git and refuses",
          argv: bash,
          prepare: sends(shell("git reset --hard")),
          prints: /git\.discard/,
        },
        { name: "file-guard, Read", argv: file, prepare: tool("Read") },
        { name: "file-guard, Edit", argv: file, prepare: tool("Edit") },
        { name: "an event that the hook ignores", argv: bash, prepare: tool("Read") },
        {
          name: "a turn's first edit of a file that no tool serves",
          argv: edits,
          prepare: inNewTurn(box, unserved),
        },
        { name: "a later edit of it", argv: edits, prepare: unserved },
        {
          name: "cc-safety-net 2.4.5",
          argv: ["node", peerGuard(), "hook", "--coding-cli"],
          prepare: harmless,
        },
        {
          name: "bash-guard, harmless, again",
          argv: bash,
          prepare: harmless,
          against: "cc-safety-net 2.4.5",
        },
        EMPTY_CURRENT,
        {
          name: "bash-guard on Deno 2.9",
          argv: onCurrentDeno(bash),
          prepare: harmless,
          against: "cc-safety-net 2.4.5",
        },
      ],
    });

    const heredoc = (mb: number) =>
      sends(shell(`cat > dist/data <<'EOF'\n${"one ordinary line of text, 32 b\n".repeat(mb << 15)}EOF`));
    const chain = (count: number) =>
      sends(shell(Array.from({ length: count }, (_, i) => `echo ${i}`).join(" && ")));
    await compare("Guards, ten times the input", {
      box,
      rounds: 9,
      contenders: [
        EMPTY,
        { name: "1 MB heredoc", argv: bash, prepare: heredoc(1) },
        { name: "10 MB heredoc", argv: bash, prepare: heredoc(10), against: "1 MB heredoc" },
        { name: "1,000 commands", argv: bash, prepare: chain(1_000) },
        { name: "10,000 commands", argv: bash, prepare: chain(10_000), against: "1,000 commands" },
      ],
    });
  });
}
