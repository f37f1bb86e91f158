import type { EarlierTree } from "../suites/copy/copy.ts";
import type { Reuse } from "../suites/reuse.ts";

export function reuseIn(..._: unknown[]): Reuse | undefined {
  return undefined;
}

export function treeOfCommit(..._: unknown[]): Promise<EarlierTree> {
  return Promise.reject(new Error("No copy of the earlier tree"));
}

export function treeWithChanges(..._: unknown[]): EarlierTree {
  throw new Error("No copy of the later tree");
}
