// The one table of hooks. Dispatch, help, install, doctor, the example settings and the plugin all come from it.
import type { EventKind } from "../lib/core/event.ts";
import type { HookEntry, Manifest } from "../lib/core/hook.ts";

/** Each is also a subcommand, and a section of config. */
export type HookName =
  | "bash-guard"
  | "file-guard"
  | "commit-gate"
  | "checkpoint"
  | "ruff-fix-report"
  | "ruff-check"
  | "format"
  | "related-tests"
  | "mask-secrets"
  | "repo-context"
  | "stop-gate"
  | "notify"
  | "cleanup";

/** Has the type checker confirm that a hook takes every event that it is on. */
function hook<Kind extends EventKind>(entry: HookEntry<Kind>): HookEntry {
  return entry as unknown as HookEntry;
}

export const MANIFEST: Manifest = {
  hooks: [
    hook({
      name: "bash-guard",
      summary: "Stops shell commands that would destroy work or leak a secret",
      on: ["before-shell"],
      load: () => import("./bash_guard.ts"),
      failure: "block",
    }),
    hook({
      name: "file-guard",
      summary: "Keeps Claude's file tools away from secrets and from the hook settings",
      on: ["before-read", "before-search", "before-edit"],
      load: () => import("./file_guard.ts"),
      failure: "block",
    }),
    hook({
      name: "commit-gate",
      summary: "Refuses commits with new findings, type errors, drift, a secret or a test that they break",
      on: ["before-shell"],
      load: () => import("./commit_gate.ts"),
      failure: "unchecked",
      // A slow gate must not cost the guard its verdict. The limit lies above the largest budget that config allows.
      ownProcess: { ifCommandHas: ["commit", "--continue"], seconds: 4500 },
    }),
    hook({
      name: "checkpoint",
      summary: "Keeps copies of unsaved work, so that tenter undo can bring it back",
      on: [
        "prompt",
        "before-shell",
        "after-shell",
        "before-edit",
        "after-edit",
        "before-mcp",
        "after-mcp",
        "interrupted",
        "stop",
        "subagent-stop",
        "turn-failed",
        "conversation-end",
      ],
      load: () => import("./checkpoint.ts"),
      failure: "unchecked",
      since: "0.2.0",
    }),
    hook({
      name: "ruff-fix-report",
      summary: "Fixes and formats Python edits with ruff, and reports what is left",
      on: ["after-edit", "after-shell"],
      load: () => import("./ruff_fix_report.ts"),
      failure: "unchecked",
      rewrites: true,
    }),
    hook({
      name: "ruff-check",
      summary: "Reports ruff findings and format drift in Python edits, and never writes",
      on: ["after-edit", "after-shell"],
      load: () => import("./ruff_check.ts"),
      failure: "unchecked",
      optional: true,
    }),
    hook({
      name: "format",
      summary: "Formats and lints all other edits with the project's own tools",
      on: ["after-edit", "after-shell"],
      load: () => import("./format.ts"),
      failure: "unchecked",
      rewrites: true,
    }),
    hook({
      name: "related-tests",
      summary: "Runs the tests that belong to an edited file",
      on: ["after-edit"],
      load: () => import("./related_tests.ts"),
      failure: "unchecked",
      optional: true,
    }),
    hook({
      name: "mask-secrets",
      summary: "Hides secret values in what tools give back to Claude",
      on: ["after-shell", "after-read", "after-edit", "after-mcp"],
      load: () => import("./mask_secrets.ts"),
      failure: "unchecked",
      since: "0.2.0",
    }),
    hook({
      name: "repo-context",
      summary: "Gives Claude the branch and the changed files with a prompt",
      on: ["prompt", "compacted"],
      load: () => import("./repo_context.ts"),
      failure: "silent",
    }),
    hook({
      name: "stop-gate",
      summary: "Sends a turn back while it has findings or failing tests of its own making",
      on: ["stop", "subagent-stop", "prompt", "after-edit", "after-shell"],
      load: () => import("./stop_gate.ts"),
      failure: "unchecked",
    }),
    hook({
      name: "notify",
      summary: "Alerts the person when Claude needs them, or a long turn ends or fails",
      on: ["notification", "prompt", "stop", "turn-failed"],
      load: () => import("./notify.ts"),
      failure: "silent",
    }),
    hook({
      name: "cleanup",
      summary: "Forgets a conversation that has ended, and runs the configured commands",
      on: ["conversation-end"],
      load: () => import("./cleanup.ts"),
      failure: "silent",
    }),
  ],
  seconds: {
    "before-shell": 10,
    "before-read": 10,
    "before-search": 10,
    "before-edit": 10,
    "before-mcp": 10,
    "after-edit": 180,
    "after-shell": 180,
    "after-read": 10,
    "after-mcp": 30,
    "prompt": 30,
    // The stop gate keeps to its own budget. This lies above the largest that config allows.
    "stop": 1800,
    "subagent-stop": 1800,
    "turn-failed": 10,
    "interrupted": 10,
    "notification": 10,
    "compacted": 10,
    "conversation-end": 60,
  },
};
