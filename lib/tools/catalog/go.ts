import type { Family } from "./row.ts";

const SOURCES = /\.go$/;

export const GO: Family = {
  languages: [{ name: "Go", files: SOURCES }],
  tools: [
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
