import { MANIFEST } from "./hooks/manifest.ts";
import { agentFor } from "./lib/agents/agents.ts";
import { dispatch } from "./lib/core/dispatch.ts";
import { endChildren } from "./lib/system/children.ts";
import { print } from "./lib/system/stdio.ts";
import { reasonOf } from "./lib/system/unavailable.ts";

async function main(args: readonly string[]): Promise<number> {
  const isHook = (word: string) => MANIFEST.hooks.some(({ name }) => name === word);
  // Hooks take no flags, and a person who types one's name would wait for an event in vain.
  if (args.length === 0 || !args.every(isHook) || Deno.stdin.isTerminal()) {
    const { runCommand } = await import("./lib/commands/commands.ts");
    return await runCommand(args, MANIFEST);
  }
  const { stdout, stderr, code } = await dispatch(args, { manifest: MANIFEST, agentFor });
  if (stdout) print(stdout);
  if (stderr) print(stderr, Deno.stderr);
  return code;
}

function complain(error: unknown): number {
  print(`tenter: ${reasonOf(error)}`, Deno.stderr);
  return 1;
}

// No top-level await: the chunks that load later import from this one, and would wait for it forever.
main(Deno.args).catch(complain).then((code) => {
  endChildren();
  Deno.exit(code);
});
