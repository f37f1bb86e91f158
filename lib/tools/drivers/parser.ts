// Checks the syntax of JSON, YAML and TOML with the parsers inside Tenter.
import { attempt, reasonOf, Unavailable } from "../../system/unavailable.ts";
import { isTemplate } from "../templates.ts";
import type { Driver, Finding, Position, Source } from "../tool.ts";

interface ParseFault extends Position {
  readonly message: string;
}

/** The parser takes about a second for each. */
const MAX_YAML_MB = 2;

/** JSON files whose readers also accept a trailing comma. */
const LENIENT_JSON =
  /\.jsonc$|\/\.(vscode|devcontainer|zed)\/|\/([jt]sconfig[^/]*|\.?devcontainer|deno|turbo|api-extractor|tslint|typedoc|wrangler|renovate|pyrightconfig|appsettings[^/]*|launchSettings|\.(babel|swc|eslint|oxlint|oxfmt)rc)\.json$/;

const PARSERS: Readonly<Record<string, (source: Source) => Promise<ParseFault | undefined>>> = {
  async JSON({ path, text }) {
    if (attempt(() => JSON.parse(text)) !== undefined) return undefined;
    const { syntaxProblem } = await import("../../system/json.ts");
    const problem = syntaxProblem(text, { lenient: true }) ??
      (LENIENT_JSON.test(path) ? undefined : syntaxProblem(withoutComments(text)));
    const [, line, column, message] = /^line (\d+), column (\d+): (.*)/.exec(problem ?? "") ?? [];
    return message ? { line: Number(line), column: Number(column), message } : undefined;
  },

  async YAML({ text }) {
    if (text.length > MAX_YAML_MB << 20) {
      throw new Unavailable(`It is over the limit of ${MAX_YAML_MB} MB for YAML`);
    }
    const { parseAllDocuments } = await import("yaml");
    // Tags are the reader's business, and many readers let a key come twice.
    const documents = parseAllDocuments(text, { uniqueKeys: false, strict: false, schema: "failsafe" });
    const error = documents.flatMap(({ errors }) => errors).find(({ code }) => code !== "TAG_RESOLVE_FAILED");
    // The parsers of Python and Go do not mind how the inside of brackets is indented.
    const isOnlyIndent = error?.message.includes("sufficiently indented") && hasBalancedBrackets(text);
    if (!error || isOnlyIndent) return undefined;
    const { line = 1, col: column = 1 } = error.linePos?.[0] ?? {};
    return { line, column, message: reasonOf(error).replace(/ at line \d+, column \d+:?$/, "") };
  },

  async TOML({ text }) {
    const { parse, TomlError } = await import("smol-toml");
    try {
      parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      return { line: error.line, column: error.column, message: reasonOf(error) };
    }
  },
};

export const parser: Driver = {
  locate: () => "built in",

  // A file that cannot be checked must not take the others along.
  resolve: (path, tool) => ({ ...tool, ownRun: path }),

  lint: (sources, { row }) =>
    Promise.all(sources.map(async (source): Promise<Finding[]> => {
      const fault = await PARSERS[row.name](source);
      if (!fault || isTemplate(source)) return [];
      return [{
        ...fault,
        endLine: fault.line,
        tool: row.name,
        code: "syntax",
        kind: "syntax",
        blocks: "commit",
      }];
    })),
};

function hasBalancedBrackets(text: string): boolean {
  return text.split(/[[{]/).length === text.split(/[\]}]/).length;
}

/** Comments become spaces, so that every place stays where it is. */
function withoutComments(text: string): string {
  const stringOrComment = /("(?:\\.|[^"\\\n])*")|\/\/.*|\/\*[^]*?\*\//g;
  return text.replace(stringOrComment, (match, string) => string ?? match.replace(/[^\n]/g, " "));
}
