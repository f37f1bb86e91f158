// Stands in for @std/jsonc.
import { parse as parseLeniently, type ParseError, printParseErrorCode } from "jsonc-parser";

export function parse(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parseLeniently(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new SyntaxError(`Cannot parse JSONC: ${printParseErrorCode(errors[0].error)}`);
  return value;
}
