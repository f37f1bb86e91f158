import type { Family, ToolRow } from "./row.ts";

const SOURCES = /\.pyi?$/;
const WITH_NOTEBOOKS = /\.(pyi?|ipynb)$/;

const RUFF_SETTINGS = "line-length target-version config exclude extend-exclude preview no-preview isolated";
const RUFF_RULES = "select extend-select ignore extend-ignore per-file-ignores extend-per-file-ignores";
const RUFF_FIXES = "unfixable extend-unfixable";
const BLACK_VALUED = "l line-length t target-version config exclude extend-exclude force-exclude";

/** A formatter that Tenter does not run. Naming it keeps ruff from formatting in its place. */
function otherFormatter(name: string, more: Partial<ToolRow>): ToolRow {
  return { name, files: SOURCES, pyprojectTable: name, neverRun: true, format: { hookIds: name }, ...more };
}

export const PYTHON: Family = {
  languages: [{ name: "Python", files: WITH_NOTEBOOKS }],
  tools: [
    {
      name: "black",
      files: WITH_NOTEBOOKS,
      pyprojectTable: "black",
      dependency: "black",
      ecosystem: "python",
      slowToStart: true,
      valued: `${BLACK_VALUED} c code include required-version W workers line-ranges stdin-filename`,
      rewrites: { byDefault: true, unless: "check diff" },
      suppression: /fmt: *(off|skip)/,
      format: {
        hookIds: "black black-jupyter",
        settings: `${BLACK_VALUED} S skip-string-normalization C skip-magic-trailing-comma preview unstable`,
        adviceArgs: [],
      },
      driver: "black",
    },
    otherFormatter("yapf", {
      configs: [".style.yapf"],
      valued: "style e exclude",
      rewrites: { when: "i in-place" },
    }),
    otherFormatter("autopep8", {
      valued: "max-line-length exclude ignore select",
      rewrites: { when: "i in-place" },
    }),
    otherFormatter("pyink", { valued: BLACK_VALUED, rewrites: { byDefault: true, unless: "check diff" } }),
    {
      name: "ruff",
      files: WITH_NOTEBOOKS,
      configs: [".ruff.toml", "ruff.toml"],
      pyprojectTable: "ruff",
      servesEveryProject: true,
      looksAboveRepository: true,
      ecosystem: "python",
      valued: `line-length target-version config exclude extend-exclude ${RUFF_RULES} ${RUFF_FIXES} fixable
        output-format o output-file cache-dir stdin-filename range extension`,
      rewrites: { byDefault: "format", when: "fix fix-only add-noqa", unless: "check diff" },
      suppression: /noqa|ruff: *(noqa|ignore|disable)/,
      lint: {
        subcommands: "check",
        hookIds: "ruff ruff-check",
        configKeys: "lint select extend-select ignore",
        settings: `${RUFF_SETTINGS} ${RUFF_RULES} ${RUFF_FIXES}`,
      },
      format: {
        subcommands: "format",
        hookIds: "ruff-format",
        configKeys: "format",
        settings: RUFF_SETTINGS,
        adviceArgs: ["format"],
      },
      driver: "ruff",
    },
    {
      name: "flake8",
      files: SOURCES,
      configs: [".flake8"],
      pyprojectTable: "flake8",
      neverRun: true,
      valued: "config max-line-length max-complexity select extend-select ignore extend-ignore exclude",
      suppression: /flake8: *noqa/,
      lint: { hookIds: "flake8" },
    },
    {
      name: "pylint",
      files: SOURCES,
      configs: [".pylintrc", "pylintrc"],
      pyprojectTable: "pylint",
      suppression: /pylint: *disable/,
    },
    {
      name: "isort",
      files: SOURCES,
      configs: [".isort.cfg"],
      pyprojectTable: "isort",
      valued:
        "settings-path settings-file settings src profile s skip extend-skip skip-glob extend-skip-glob",
      rewrites: { byDefault: true, unless: "c check check-only diff" },
      suppression: /isort: *(off|skip)/,
    },
  ],
};
