// Follows secrets through what programs print.
import type { Call } from "../../shell/scope.ts";
import type { Control, Disk, Effect } from "../effect.ts";

type Results = (Effect | Control)[];

/** A function that sees the results of each call of one command, in order, and may change them. */
export function createSecretFollower(): (call: Call, results: Results, disk: Disk) => Results {
  return (_, results) => results;
}
