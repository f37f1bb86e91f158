import type { Family } from "./row.ts";

const SCRIPT_ENDINGS = ["js", "cjs", "mjs", "ts", "cts", "mts"];
const WITH_COMPONENTS = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;

const PRETTIER_VALUED = `config ignore-path plugin parser print-width tab-width trailing-comma end-of-line
  quote-props arrow-parens prose-wrap object-wrap html-whitespace-sensitivity embedded-language-formatting`;
const PRETTIER_SWITCHES = `no-config no-editorconfig use-tabs no-semi single-quote jsx-single-quote
  no-bracket-spacing bracket-same-line single-attribute-per-line require-pragma`;
const ESLINT_VALUED = "c config ext ignore-path ignore-pattern rulesdir flag";
const OXLINT_VALUED = "c config tsconfig A allow W warn D deny ignore-path ignore-pattern";
const BIOME_VALUED = "config-path indent-style indent-width line-width line-ending";

export const WEB: Family = {
  languages: [
    { name: "JavaScript", files: /\.[cm]?jsx?$/ },
    { name: "TypeScript", files: /\.[cm]?tsx?$/ },
    { name: "Vue", files: /\.vue$/ },
    { name: "Svelte", files: /\.svelte$/ },
    { name: "Astro", files: /\.astro$/ },
  ],
  tools: [
    {
      name: "biome",
      files: /\.([cm]?[jt]sx?|jsonc?|css|graphql|gql)$/,
      configs: ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"],
      dependency: "@biomejs/biome",
      ecosystem: "node",
      valued: `${BIOME_VALUED} reporter max-diagnostics diagnostic-level colors log-level only skip since`,
      failsOnWarnings: "error-on-warnings",
      rewrites: { when: "write fix apply apply-unsafe" },
      suppression: /biome-ignore/,
      lint: {
        subcommands: "check ci lint",
        hookIds: "biome-check biome-ci biome-lint",
        settings: "config-path linter-enabled",
      },
      format: {
        subcommands: "check ci format",
        hookIds: "biome-check biome-ci biome-format",
        settings: `${BIOME_VALUED} formatter-enabled`,
        adviceArgs: ["format", "--write"],
      },
      driver: "biome",
    },
    {
      name: "prettier",
      files: /\.([cm]?[jt]sx?|json[c5]?|css|scss|less|html|vue|svelte|astro|mdx?|ya?ml|graphql|gql|hbs)$/,
      configs: [
        ...["", ".json", ".json5", ".yaml", ".yml", ".toml"].map((ending) => `.prettierrc${ending}`),
        ...SCRIPT_ENDINGS.flatMap((ending) => [`.prettierrc.${ending}`, `prettier.config.${ending}`]),
      ],
      ignoreFiles: [".prettierignore"],
      packageKey: "prettier",
      dependency: "prettier",
      ecosystem: "node",
      runsProjectCode: true,
      slowToStart: true,
      valued: `${PRETTIER_VALUED} log-level loglevel cache-location cache-strategy stdin-filepath`,
      rewrites: { when: "w write" },
      suppression: /prettier-ignore/,
      format: {
        hookIds: "prettier",
        settings: `${PRETTIER_VALUED} ${PRETTIER_SWITCHES}`,
        adviceArgs: ["--write"],
      },
      driver: "prettier",
    },
    {
      name: "eslint",
      files: WITH_COMPONENTS,
      configs: [
        ...SCRIPT_ENDINGS.map((ending) => `eslint.config.${ending}`),
        ...["", ".js", ".cjs", ".json", ".yaml", ".yml"].map((ending) => `.eslintrc${ending}`),
      ],
      ignoreFiles: [".eslintignore"],
      packageKey: "eslintConfig",
      ecosystem: "node",
      runsProjectCode: true,
      slowToStart: true,
      onlyInGates: true,
      valued: `${ESLINT_VALUED} max-warnings f format o output-file rule plugin cache-location cache-strategy
        concurrency suppressions-location report-unused-disable-directives-severity fix-type`,
      failsOnWarnings: "max-warnings",
      rewrites: { when: "fix" },
      suppression: /eslint-disable/,
      lint: { hookIds: "eslint", settings: `${ESLINT_VALUED} suppressions-location no-eslintrc` },
      driver: "eslint",
    },
    {
      name: "dprint",
      files: /\.([cm]?[jt]sx?|jsonc?|md)$/,
      configs: ["dprint.json", "dprint.jsonc", ".dprint.json", ".dprint.jsonc"],
      neverRun: true,
      valued: "c config",
      rewrites: { byDefault: "fmt" },
      suppression: /dprint-ignore/,
      format: { subcommands: "fmt check" },
    },
    {
      name: "oxfmt",
      files: /\.([cm]?[jt]sx?|json[c5]?|css|scss|less|html|vue|mdx?|ya?ml|toml|graphql|gql)$/,
      configs: [".oxfmtrc.json", ".oxfmtrc.jsonc", "oxfmt.config.ts"],
      dependency: "oxfmt",
      ecosystem: "node",
      runsProjectCode: true,
      slowToStart: true,
      valued: "c config ignore-path threads stdin-filepath",
      rewrites: { byDefault: true, unless: "check list-different stdin-filepath" },
      suppression: /oxfmt-ignore/,
      format: {
        hookIds: "oxfmt",
        settings: "c config ignore-path",
        args: ["--no-error-on-unmatched-pattern"],
        takesFiles: true,
        adviceArgs: [],
      },
      syntaxError: /^ +[x×] (?<message>.+)\n +[,╭][-─]\[(?<file>.+):(?<line>\d+):(?<column>\d+)\]/gm,
    },
    {
      name: "oxlint",
      files: WITH_COMPONENTS,
      configs: [".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts"],
      dependency: "oxlint",
      ecosystem: "node",
      runsProjectCode: true,
      valued: `${OXLINT_VALUED} max-warnings f format threads`,
      failsOnWarnings: "deny-warnings max-warnings",
      rewrites: { when: "fix fix-suggestions fix-dangerously" },
      suppression: /oxlint-disable/,
      lint: {
        hookIds: "oxlint",
        settings: `${OXLINT_VALUED} import-plugin react-plugin jest-plugin vitest-plugin jsx-a11y-plugin
          nextjs-plugin promise-plugin node-plugin vue-plugin disable-unicorn-plugin disable-typescript-plugin
          disable-oxc-plugin disable-nested-config`,
        args: ["--format=unix", "--no-error-on-unmatched-pattern"],
        takesFiles: true,
        finding:
          /^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<message>.*) \[(Error|(?<warning>Warning))\/(?<code>.+)\]$/gm,
      },
      syntaxError: /^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<message>.*) \[Error\]$/gm,
      importCodes: /no-unused-vars|consistent-type-imports/,
    },
    {
      name: "deno",
      files: /\.([cm]?[jt]sx?|jsonc?|md|css|scss|less|html|ya?ml)$/,
      markers: ["deno.json", "deno.jsonc"],
      runsProjectCode: true,
      valued: "c config ext line-width indent-width prose-wrap",
      rewrites: { byDefault: "fmt", when: "fix", unless: "check" },
      suppression: /deno-(lint|fmt)-ignore/,
      lint: {
        subcommands: "lint",
        settings: "c config ignore rules-tags rules-include rules-exclude",
        args: ["lint", "--compact", "--permit-no-files"],
        takesFiles: true,
        finding:
          /^(?<file>.+?): line (?<line>\d+), col (?<column>\d+) - (?<message>.*) \((?<code>[\w/-]+)\)$/gm,
      },
      format: {
        subcommands: "fmt",
        settings: "c config ignore line-width indent-width prose-wrap use-tabs single-quote no-semicolons",
        args: ["fmt", "--permit-no-files"],
        takesFiles: true,
        adviceArgs: ["fmt"],
      },
      driver: "deno",
      env: { DENO_NO_UPDATE_CHECK: "1", DENO_NO_PROMPT: "1" },
      syntaxError:
        /^Error (?:linting|formatting): (?<file>.+)\n +(?<message>.+)(?:(?:\n(?!Error ).*){0,12}?\n +at .+:(?<line>\d+):(?<column>\d+))?/gm,
      importCodes: /no-unused-vars|verbatim-module-syntax/,
    },
  ],
};
