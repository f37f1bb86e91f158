// What the gates and `tenter check` have in common: an earlier tree, a later one, and the files that differ.
import type { Context } from "../core/hook.ts";
import type { EarlierTree } from "../suites/copy/copy.ts";

/** A hook's context without its event. `tenter check` has one too. */
export type GateContext = Omit<Context, "event">;

/** A file that may differ between the trees. */
export interface ChangedFile {
  readonly path: string;
  readonly added: boolean;
  readonly deleted: boolean;
  /** The size of its largest version, in bytes. */
  readonly size: number;
}

/** What a file held. Undefined stands for content of which there is no copy. */
export interface FileContents {
  /** None for a new file. After a merge there are several, and a finding must be new against all. */
  readonly befores: readonly (Uint8Array | undefined)[];
  readonly after?: Uint8Array;
  /** What the person did to the file after Claude had begun with it. */
  readonly personsEdits?: readonly { readonly before?: Uint8Array; readonly after?: Uint8Array }[];
  /** Git stores it encrypted. */
  readonly encrypted?: boolean;
}

/** A whole tree, which can be copied. */
export interface ComparedTree extends EarlierTree {
  /** Equal for trees with the same files, whichever of them are committed. It lists them all to find out. */
  contentId(): Promise<string>;
}

export interface Comparison {
  /** The working tree. */
  readonly root: string;
  readonly files: readonly ChangedFile[];
  /** The paths that differ in something other than text: links, submodules, and whether a file can be run. */
  readonly otherChanges: readonly string[];
  /** A merge or the like is under way, so conflict markers are not examples. */
  readonly isMerging: boolean;
  /** The paths at which the working tree differs from the later tree. Tests cannot see that tree then. */
  readonly leftOut: readonly string[];
  /** The contents of some of `files`, in the same order. */
  read(files: readonly ChangedFile[]): Promise<FileContents[]>;
  /** The earlier tree, and then those that a merge brings in. None before the first commit. */
  readonly earlierTrees: readonly ComparedTree[];
  /** The later tree, for a checker that cannot run in the working tree. */
  readonly laterTree: EarlierTree;
  readonly workingTree: ComparedTree;
}

/** Whether a file with these permission bits can be run. Git keeps no other part of them. */
export function isExecutable(mode: number): boolean {
  return (mode & 0o100) !== 0;
}
