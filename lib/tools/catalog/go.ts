import type { Family } from "./row.ts";

const SOURCES = /\.go$/;

export const GO: Family = {
  languages: [{ name: "Go", files: SOURCES }],
  tools: [
    {
      name: "gofmt",
      files: SOURCES,
      skips: /(^|\/)(vendor|testdata)\//,
      markers: ["go.mod"],
      valued: "r",
      singleDash: true,
      rewrites: { when: "w" },
      format: { args: [], settings: "s", adviceArgs: ["-w"] },
      syntaxError: /^<standard input>:(?<line>\d+):(?<column>\d+): (?<message>.+)/gm,
    },
    {
      name: "golangci-lint",
      files: SOURCES,
      configs: [".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"],
      valued: "c config",
      rewrites: { byDefault: "fmt", when: "fix", unless: "diff" },
      suppression: /nolint/,
    },
  ],
};
