import { MANIFEST } from "./hooks/manifest.ts";
import { agentFor, hookCallOf } from "./lib/agents/agents.ts";
import { dispatch } from "./lib/core/dispatch.ts";
import { endChildren } from "./lib/system/children.ts";
import { print } from "./lib/system/stdio.ts";
import { reasonOf } from "./lib/system/unavailable.ts";

async function main(args: readonly string[]): Promise<number> {
  // A person who types a hook's name would wait for an event in vain.
  const call = Deno.stdin.isTerminal() ? undefined : hookCallOf(args, MANIFEST);
  if (!call) {
    const { runCommand } = await import("./lib/commands/commands.ts");
    return await runCommand(args, MANIFEST);
  }
  const { stdout, stderr, code } = await dispatch(call.hooks, {
    manifest: MANIFEST,
    readInput: call.readInput,
    agentFor: (payload) => agentFor(payload, call),
  });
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
