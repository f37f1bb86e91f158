import type { Call } from "../shell/scope.ts";
import type { Runner, Start } from "../shell/shell.ts";
import type { Revealed } from "./leaks/revealed.ts";

/** Paths are absolute, and may hold the shell's marks for what is unknown. */
interface OnPath {
  readonly path: string;
  /** The glob that produced the path; absent when it was named. */
  readonly pattern?: string;
  /** For a path with an unknown end: lists what `find` would match there. */
  readonly select?: () => string[] | undefined;
  /** Whatever `find` matches there is a cache, by the names that it asks for. */
  readonly onlyCaches?: boolean;
  /** An earlier part of the same command makes it. */
  readonly fresh?: boolean;
}

/** Something that git does in the folder `cwd`. No pathspec means the whole working tree. */
interface InRepository {
  readonly cwd: string;
  readonly pathspecs: readonly string[];
  readonly fresh?: boolean;
}

/** What a call does, whatever its spelling. Rules judge these. */
export type Effect =
  /** `through` is set when a trailing slash makes it act on what a link points to. */
  | { readonly kind: "delete"; readonly recursive: boolean; readonly through?: boolean } & OnPath
  | {
    readonly kind: "write";
    /** An edit keeps what the file had. Emptying it, or reading it while it is being replaced, keeps nothing. */
    readonly how: "replace" | "empty" | "append" | "edit";
    readonly text?: string;
    /** The files that the new content is made from. */
    readonly from?: readonly string[];
    /** The new content comes from the command's own text. */
    readonly authored?: boolean;
  } & OnPath
  | { readonly kind: "create"; readonly what: "folder" | "repository" | "worktree" } & OnPath
  | { readonly kind: "link"; readonly target: string } & OnPath
  | { readonly kind: "move"; readonly to: string } & OnPath
  /** With `to`, the content goes into that file and nowhere else. */
  | { readonly kind: "read"; readonly to?: string } & OnPath
  | { readonly kind: "permissions"; readonly recursive: boolean } & OnPath
  /** Changes files that cannot be named, as a formatter or a merge does. */
  | { readonly kind: "rewrite"; readonly cwd: string }
  | { readonly kind: "stage"; readonly trackedOnly: boolean; readonly ignoredToo: boolean } & InRepository
  /** `drop` takes the paths out of the index; otherwise they go back to what HEAD has. */
  | { readonly kind: "unstage"; readonly drop: boolean } & InRepository
  | {
    readonly kind: "commit";
    readonly all: boolean;
    readonly only: boolean;

    /** The operation that `--continue` goes on with, by committing the index. */
    readonly continues?: "rebase" | "merge" | "cherry-pick" | "revert" | "am";
  } & InRepository
  /** Keeps these git hooks from running. With `hooksPath`, it sets that folder for good; "" unsets it. */
  | {
    readonly kind: "skip-hooks";
    readonly cwd: string;
    readonly hooks: readonly string[];
    readonly how: string;
    readonly hooksPath?: string;
  }
  /** Brings the files of existing commits, as a checkout, pull or merge does. */
  | { readonly kind: "move-head"; readonly cwd: string }
  | { readonly kind: "stash"; readonly untrackedToo: boolean } & InRepository
  /** With `kept`, the stash stays after it is applied. */
  | { readonly kind: "unstash"; readonly kept?: string } & InRepository
  /** Without `which`, every stash. */
  | { readonly kind: "drop-stash"; readonly which?: string } & InRepository
  /** Gives the commits of these refs another home: a remote, a tag, a branch. */
  | { readonly kind: "keep-commits"; readonly refs: readonly string[] } & InRepository
  /** With `unlessCommit`, it only switches branches if that word names one. */
  | {
    readonly kind: "discard";
    readonly stagedToo: boolean;
    readonly submodules?: boolean;
    /** A submodule's folder goes altogether, with its untracked and ignored files. */
    readonly removes?: boolean;
    readonly unlessCommit?: string;
  } & InRepository
  | {
    readonly kind: "clean";
    readonly takes: readonly ("untracked" | "ignored")[];
    readonly except: readonly string[];
    /** The flags that decide what goes, in a form that `git clean -n` takes: `-d`, `-x`, `-X`, `-f`, `--exclude=…`. */
    readonly flags: readonly string[];
    /** False where `pathspecs` is only the "." that git assumes. */
    readonly hasPathspecs: boolean;
  } & InRepository
  /** Deletes a branch, or with `to` moves it. */
  | { readonly kind: "drop-branch"; readonly branch: string; readonly to?: string } & InRepository
  | { readonly kind: "drop-worktree"; readonly name: string } & InRepository
  | { readonly kind: "push"; readonly how: "force" | "delete" }
  /** A push with `--force-with-lease`. Without `remote` or `refspecs`, git's config decides. */
  | {
    readonly kind: "leased-push";
    readonly cwd: string;
    readonly remote?: string;
    readonly refspecs: readonly string[];
    /** One for each time the flag is given. Without `ref` it is for every ref. */
    readonly leases: readonly { readonly ref?: string; readonly expected?: string }[];
    readonly allBranches: boolean;
    /** With `--force-if-includes`. */
    readonly ifIncludes: boolean;
  }
  /** With `file`, the database is that file. */
  | {
    readonly kind: "query";
    readonly language: "sql" | "mongo" | "redis";
    readonly text: string;
    readonly file?: string;
  }
  /** Prints a secret, or with `to` writes it to that file. */
  | { readonly kind: "reveal"; readonly revealed: Revealed; readonly to?: string }
  /** Runs a script that could not be followed to its end. */
  | { readonly kind: "unread"; readonly reason: string }
  | { readonly kind: "run-download" };

/** An effect on a path. */
export type OnFile = Extract<Effect, { readonly path: string }>;

export type EffectOf<Kind extends Effect["kind"]> = Effect & { readonly kind: Kind };

/** What a program makes the shell do next. The trace follows these, and rules never see them. */
export type Control =
  /** With `typed`, the text stands in the command itself. */
  | { readonly kind: "print"; readonly text: string; readonly typed?: boolean }
  | { readonly kind: "run"; readonly argv: readonly string[] } & Start
  | { readonly kind: "script"; readonly text: string } & Start
  | { readonly kind: "at-exit"; readonly text: string };

/** What the disk will hold by the time a call runs, as far as that is known. */
export interface Disk {
  kindOf(path: string): "folder" | "file" | undefined;
  /** What an earlier part of the same command wrote to a file. */
  written(path: string): string | undefined;
}

/** What a row needs to follow a script on disk. Where only a command's own text is read, it finds nothing. */
export interface ScriptAccess extends Pick<Runner, "outputOf"> {
  /** The text of a script or a list of tasks that is the project's or Claude's. */
  textOf(path: string): string | undefined;
  /** What `load` gives, such as a parser. It is undefined at first, and the command is read again once it is there. */
  loaded<T>(key: string, load: () => Promise<T>): T | undefined;
}

/** One row of the program table. A row that prints nothing is taken to print unknown text. */
export type Program = (call: Call, disk: Disk, scripts: ScriptAccess) => (Effect | Control)[];

/** Rows by the names of their programs, with spaces between the names. */
export type Programs = Readonly<Record<string, Program>>;

/** A call and its effects. */
export interface Step {
  readonly call: Call;
  readonly effects: readonly Effect[];
}
