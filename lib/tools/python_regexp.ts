/** A Python regular expression in verbose form, as an ordinary one. */
export function withoutVerbosity(pattern: string): string {
  const keptOrDropped = /(\\.|\[(?:\\.|[^\]\\])*\])|#.*|\s/g;
  return pattern.replace("(?x)", "").replace(keptOrDropped, (_, kept) => kept ?? "");
}

/** A Python regular expression as JavaScript's. Throws if it uses what JavaScript lacks. */
export function pythonRegExp(pattern: string): RegExp {
  const [, flags = "", body] = /^\s*(?:\(\?([a-z]+)\))?(.*)$/s.exec(pattern)!;
  const source = (flags.includes("x") ? withoutVerbosity(body) : body)
    .replaceAll("(?P<", "(?<").replaceAll("\\A", "^").replaceAll("\\Z", "$");
  return new RegExp(source, flags.includes("i") ? "i" : "");
}
