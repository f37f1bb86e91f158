// The one table of hooks. Dispatch, help, install, doctor, the example settings and the plugin all come from it.
import type { Manifest } from "../lib/host/hook.ts";

export const MANIFEST: Manifest = {
  hooks: [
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
    {
      event: "PostToolUse",
      matcher: "Edit|Write|NotebookEdit",
      hooks: ["ruff-fix-report", "ruff-check", "format"],
      seconds: 180,
    },
  ],
};
