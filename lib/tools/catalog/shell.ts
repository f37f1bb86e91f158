import type { Family } from "./row.ts";

const SOURCES = /\.(sh|bash)$/;
const SHEBANG = /^#!.*\b(ba|da)?sh\b/;

export const SHELL: Family = {
  languages: [{ name: "Shell", files: SOURCES }],
  tools: [
    {
      name: "shfmt",
      files: SOURCES,
      shebang: SHEBANG,
      sharedConfig: {
        name: ".editorconfig",
        text:
          /^\s*(shell_variant|binary_next_line|switch_case_indent|space_redirects|function_next_line|\[\[(shell|bash)\]\])/m,
      },
      valued: "i indent ln language-dialect filename",
      singleDash: true,
      rewrites: { when: "w write" },
      format: {
        hookIds: "shfmt shfmt-src shfmt-docker",
        settings: `i indent ln language-dialect p posix s simplify bn binary-next-line ci case-indent sr
          space-redirects kp keep-padding fn func-next-line`,
        args: ["--filename", "{file}", "--apply-ignore"],
        adviceArgs: ["-w"],
      },
      syntaxError: /:(?<line>\d+):(?<column>\d+): (?<message>.+)/g,
      silentWhenIgnored: true,
    },
    {
      name: "shellcheck",
      files: SOURCES,
      shebang: SHEBANG,
      configs: [".shellcheckrc", "shellcheckrc"],
      valued: "e exclude i include o enable S severity s shell P source-path rcfile f format",
      suppression: /shellcheck +disable/,
      lint: {
        hookIds: "shellcheck",
        settings: "e exclude i include o enable S severity s shell P source-path rcfile norc",
        // The project's command names a sourced file too. Alone, a script needs leave to follow it.
        args: ["--format=gcc", "--external-sources"],
        takesFiles: true,
        finding:
          /^(?<file>.+?):(?<line>\d+):(?<column>\d+): \w+: (?<message>.*) \[(?<code>SC(?!107[23])\d+)\]$/gm,
      },
      syntaxError:
        /^(?<file>.+?):(?<line>\d+):(?<column>\d+): error: (?<message>.*) \[(?<code>SC107[23])\]$/gm,
    },
  ],
};
