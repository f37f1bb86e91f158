// Checks the syntax of JSON, YAML and TOML with the parsers inside Tenter.
import type { Alias, Document } from "yaml";
import { attempt, reasonOf, Unavailable } from "../../system/unavailable.ts";
import { isTemplate } from "../templates.ts";
import type { Driver, Finding, Position, Source } from "../tool.ts";

interface ParseFault extends Position {
  readonly message: string;
}

/** The parser takes about a second for each. */
const MAX_YAML_MB = 2;

/** The text after `run: |` in YAML. A tag in it, as in `docker ps --format {{.ID}}`, breaks no syntax. */
const BLOCK_SCALAR = /(?<=[:-] +[|>][+-]?\r?\n)( +).*(?:\r?\n(?:\1.*|$))*/gm;

/** JSON files whose readers also accept a trailing comma. */
const LENIENT_JSON =
  /\.jsonc$|\/\.(vscode|devcontainer|zed)\/|\/([jt]sconfig[^/]*|\.?devcontainer|deno|turbo|api-extractor|tslint|typedoc|wrangler|renovate|pyrightconfig|appsettings[^/]*|launchSettings|\.(babel|swc|eslint|oxlint|oxfmt)rc)\.json$/;

const PARSERS: Readonly<Record<string, (source: Source) => Promise<ParseFault | undefined>>> = {
  async JSON({ path, text }) {
    if (attempt(() => JSON.parse(text)) !== undefined) return undefined;
    const isLenient = LENIENT_JSON.test(path);
    if (text.trim() === "" && !isLenient) return { line: 1, column: 1, message: "the file is empty" };
    const { syntaxProblem } = await import("../../system/json.ts");
    const problem = syntaxProblem(text, { lenient: true }) ??
      (isLenient ? undefined : syntaxProblem(withoutComments(text)));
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
    if (isOnlyIndent) return undefined;
    if (!error) return await undefinedAlias(documents, text);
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
      if (!fault || isTemplate({ ...source, text: source.text.replace(BLOCK_SCALAR, "") })) return [];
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

/** The parser objects to an alias without an anchor only when it is asked for the value. */
async function undefinedAlias(documents: readonly Document[], text: string): Promise<ParseFault | undefined> {
  const { isAlias, visit } = await import("yaml");
  const anchors = new Set<string | undefined>();
  const unknown: Alias[] = [];
  for (const document of documents) {
    visit(document, {
      Node(_, node) {
        if (!isAlias(node)) anchors.add(node.anchor);
        else if (!anchors.has(node.source)) unknown.push(node);
      },
    });
  }
  if (unknown.length === 0) return undefined;
  const [{ source, range }] = unknown;
  const lines = text.slice(0, range![0]).split("\n");
  return { line: lines.length, column: lines.at(-1)!.length + 1, message: `no anchor is named ${source}` };
}

function hasBalancedBrackets(text: string): boolean {
  return text.split(/[[{]/).length === text.split(/[\]}]/).length;
}

/** Comments become spaces, so that every place stays where it is. */
function withoutComments(text: string): string {
  const stringOrComment = /("(?:\\.|[^"\\\n])*")|\/\/.*|\/\*[^]*?\*\//g;
  return text.replace(stringOrComment, (match, string) => string ?? match.replace(/[^\n]/g, " "));
}
