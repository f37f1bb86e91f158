// The one table of hooks. Dispatch, help, install, doctor, the example settings and the plugin all come from it.
import type { Manifest } from "../lib/host/hook.ts";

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
    {
      event: "PostToolUse",
      matcher: EDITS,
      hooks: ["ruff-fix-report", "ruff-check", "format"],
      seconds: 180,
    },
  ],
};
