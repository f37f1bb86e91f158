import type { Family } from "./row.ts";

const SOURCES = /\.(sh|bash)$/;
const SHEBANG = /^#!.*\b(ba|da)?sh\b/;

export const SHELL: Family = {
  languages: [{ name: "Shell", files: SOURCES }],
  tools: [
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
