// How much a checkpoint takes. What lies beyond a limit is recorded as left out, so that undo never touches it.

export const MAX_FILE_BYTES = 10 << 20;
export const MAX_CHECKPOINT_BYTES = 48 << 20;
export const MAX_CHECKPOINT_MS = 2_000;

/** Untracked and ignored files in one working tree. */
export const MAX_UNTRACKED_FILES = 2_000;

/** Untracked or ignored files in one folder. A folder with more is left out whole. */
export const MAX_FOLDER_FILES = 1_000;

/** Unchanged files of which git would not give the same bytes back. */
export const MAX_INEXACT_FILES = 1_000;

/** Files that one command names. */
export const MAX_NAMED_FILES = 1_000;

/** Working trees, submodules and nested repositories. */
export const MAX_TREES = 24;

/** Worktrees besides the project's own and the one that a call runs in. */
export const MAX_OTHER_WORKTREES = 4;

export const DEFAULT_KEEP_DAYS = 7;
export const DEFAULT_STORE_MB = 500;
