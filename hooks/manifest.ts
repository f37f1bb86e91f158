// The one table of hooks. Dispatch, help, install, doctor, the example settings and the plugin all come from it.
import type { Manifest } from "../lib/core/hook.ts";

const SHELLS = "Bash|Monitor|PowerShell";
const EDITS = "Edit|Write|NotebookEdit";

export const MANIFEST: Manifest = {
  hooks: [
    {
      name: "bash-guard",
      summary: "Stops shell commands that would destroy work or leak a secret",
      load: () => import("./bash_guard.ts"),
      failure: "block",
    },
    {
      name: "file-guard",
      summary: "Keeps Claude's file tools away from secrets and from the hook settings",
      load: () => import("./file_guard.ts"),
      failure: "block",
    },
    {
      name: "commit-gate",
      summary: "Refuses commits with new lint findings, drift, a secret or a failing test",
      load: () => import("./commit_gate.ts"),
      failure: "unchecked",
    },
    {
      name: "ruff-fix-report",
      summary: "Fixes and formats Python edits with ruff, and reports what is left",
      load: () => import("./ruff_fix_report.ts"),
      failure: "unchecked",
      rewrites: true,
    },
    {
      name: "ruff-check",
      summary: "Reports ruff findings and format drift in Python edits, and never writes",
      load: () => import("./ruff_check.ts"),
      failure: "unchecked",
      optional: true,
    },
    {
      name: "format",
      summary: "Formats edits with the project's black, prettier or biome",
      load: () => import("./format.ts"),
      failure: "unchecked",
      rewrites: true,
    },
    {
      name: "related-tests",
      summary: "Runs the tests that belong to an edited file",
      load: () => import("./related_tests.ts"),
      failure: "unchecked",
      optional: true,
    },
    {
      name: "repo-context",
      summary: "Gives Claude the branch and the changed files with a prompt",
      load: () => import("./repo_context.ts"),
      failure: "silent",
    },
    {
      name: "stop-gate",
      summary: "Sends a turn back while it has findings or failing tests of its own making",
      load: () => import("./stop_gate.ts"),
      failure: "unchecked",
    },
    {
      name: "notify",
      summary: "Alerts the person when Claude needs them or a long turn ends",
      load: () => import("./notify.ts"),
      failure: "silent",
    },
    {
      name: "cleanup",
      summary: "Forgets a conversation that has ended, and runs the configured commands",
      load: () => import("./cleanup.ts"),
      failure: "silent",
    },
  ],
  handlers: [
    // The guards have handlers of their own, so that a slow gate cannot cost them their verdict.
    { event: "PreToolUse", matcher: SHELLS, hooks: ["bash-guard"], seconds: 10, failsClosed: true },
    {
      event: "PreToolUse",
      matcher: `Read|${EDITS}|Grep`,
      hooks: ["file-guard"],
      seconds: 10,
      failsClosed: true,
    },
    // The gates keep to their own budgets. These limits only have to lie above the largest that config allows.
    {
      event: "PreToolUse",
      matcher: SHELLS,
      ifCommandHas: "commit",
      hooks: ["commit-gate"],
      seconds: 4500,
      failsClosed: true,
    },
    {
      event: "PostToolUse",
      matcher: EDITS,
      hooks: ["ruff-fix-report", "ruff-check", "format", "related-tests", "stop-gate"],
      seconds: 180,
    },
    { event: "UserPromptSubmit", hooks: ["repo-context", "stop-gate", "notify"], seconds: 30 },
    { event: "Stop", hooks: ["stop-gate", "notify"], seconds: 1800 },
    { event: "Notification", hooks: ["notify"], seconds: 10 },
    { event: "SessionStart", matcher: "compact", hooks: ["repo-context"], seconds: 10 },
    { event: "SessionEnd", hooks: ["cleanup"], seconds: 60 },
  ],
};
