import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";

/** Where an offset lies in a text, as "line 3, column 7". */
export function positionIn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
}

/** The first syntax error in JSON, with its place. `lenient` accepts comments and trailing commas. */
export function syntaxProblem(text: string, { lenient = false } = {}): string | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { allowEmptyContent: true, allowTrailingComma: lenient, disallowComments: !lenient });
  if (errors.length === 0) return undefined;
  const [{ error, offset }] = errors;
  const code = printParseErrorCode(error);
  const comma = /,\s*$/.exec(text.slice(0, offset));
  if (comma && /[}\]]/.test(text[offset] ?? "")) return `${positionIn(text, comma.index)}: a trailing comma`;
  const what = code === "InvalidCommentToken" ? "a comment" : code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  return `${positionIn(text, offset)}: ${what}`;
}
