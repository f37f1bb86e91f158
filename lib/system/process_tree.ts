import { PLATFORM } from "./paths.ts";
import { attempt } from "./unavailable.ts";

/**
 * Picks from the output of `ps -o pid=,ppid=,pgid=` the processes `roots` and their descendants. With `self`,
 * it adds the rest of the group that `self` leads, where orphans remain. The other commands of a shell
 * pipeline share that group and `self`'s parent, and are spared.
 */
export function membersOfTrees(listing: string, roots: readonly number[], self?: number): number[] {
  const rows = listing.trim().split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const shell = rows.find(([pid]) => pid === self)?.[1];
  const orphans = rows.filter(([, parent, group]) => group === self && parent !== shell);
  const members = new Set([...roots, ...orphans.map(([pid]) => pid)]);
  for (const member of members) {
    for (const [pid, parent] of rows) if (parent === member) members.add(pid);
  }
  return [...members];
}

/** The command that ends whole process trees, where the system has one. */
export function treeKiller(roots: readonly number[], os = PLATFORM): string[] | undefined {
  return os === "windows"
    ? ["taskkill", "/T", "/F", ...roots.flatMap((pid) => ["/PID", `${pid}`])]
    : undefined;
}

/** Ends processes with all their descendants and, on request, the orphans that earlier children left. */
export function endTrees(roots: readonly number[], { orphans = false } = {}): void {
  const output = ([program, ...args]: string[]) =>
    attempt(() => new TextDecoder().decode(new Deno.Command(program, { args }).outputSync().stdout));
  const killer = treeKiller(roots);
  if (killer && roots.length > 0) output(killer);
  if (killer) return;
  const columns = ["-A", "-o", "pid=,ppid=,pgid="];
  const listing = output(["/bin/ps", ...columns]) ?? output(["ps", ...columns]) ?? "";
  for (const pid of membersOfTrees(listing, roots, orphans ? Deno.pid : -1)) {
    attempt(() => Deno.kill(pid, "SIGKILL"));
  }
}
