import type { Family, ToolRow } from "./row.ts";

/** A syntax check by a parser inside Tenter. */
function parser(name: string, files: RegExp): ToolRow {
  const hookIds = `check-${name.toLowerCase()}`;
  return { name, files, servesEveryProject: true, lint: { hookIds }, driver: "parser" };
}

export const DATA: Family = {
  languages: [],
  tools: [parser("JSON", /\.jsonc?$/), parser("YAML", /\.ya?ml$/), parser("TOML", /\.toml$/)],
};
