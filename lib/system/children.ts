// What this process has started or made, and must not leave behind.

import { PLATFORM } from "./paths.ts";
import { endTrees } from "./process_tree.ts";
import { removeOwnScratch } from "./scratch.ts";
import { attempt } from "./unavailable.ts";

const running = new Set<number>();

let started = false;
let orphansLikely = false;

/** Starts a child so that it ends with this process, even when the client ends that early. */
export function adopt(start: () => Deno.ChildProcess): Deno.ChildProcess {
  if (!started && PLATFORM !== "windows") {
    Deno.addSignalListener("SIGTERM", () => {
      endChildren();
      Deno.exit(143);
    });
  }
  started = true;
  const child = start();
  running.add(child.pid);
  child.status.then(() => running.delete(child.pid));
  return child;
}

/** Notes that a child may have left processes of its own, which are then hunted down at the end. */
export function expectOrphans(): void {
  orphansLikely = true;
}

/** Ends a child with its descendants, if it still runs. */
export function endChild({ pid }: Deno.ChildProcess): void {
  if (!running.delete(pid)) return;
  expectOrphans();
  endTrees([pid]);
}

export { temporaryFolder } from "./scratch.ts";

/** Ends every child and what it left behind. Call it once, just before exiting. */
export function endChildren(): void {
  if (running.size > 0 || orphansLikely) endTrees([...running], { orphans: true });
  else if (started && Deno.env.get("CLAUDE_PROJECT_DIR") && !Deno.stderr.isTerminal()) {
    // Claude Code makes a hook the leader of its own group; any other caller has no group with our id.
    attempt(() => Deno.kill(-Deno.pid, "SIGTERM"));
  }
  removeOwnScratch();
}
