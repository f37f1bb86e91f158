// Reads a short Python, JavaScript, Perl, Ruby or PHP program just far enough to see which functions it calls
// with which texts. Strings and comments are never taken for code, and branches are all followed.
import { UNKNOWN } from "../shell/markers.ts";

export type Language = "python" | "javascript" | "perl" | "ruby" | "php";

export type Value = string | readonly Value[];

/** A call, an index or a property. `name` is the dotted chain that leads to it, such as `os.path.join`. */
export interface NameUse {
  readonly name: string;
  /** The value that it is a method of, where that is known. */
  readonly receiver?: string;
  readonly args: readonly Value[];
  /** Arguments given by name. */
  readonly keywords?: ReadonlyMap<string, Value>;
  readonly called: boolean;
  /** The name that is its only argument, as it is written. */
  readonly soleArgument?: string;
  /** A method is called on its result. */
  readonly isChained?: boolean;
}

/** The texts among some values, with lists opened. */
export function textsOf(values: readonly Value[]): string[] {
  return values.flatMap((value) => (typeof value === "string" ? [value] : textsOf(value)));
}

/** A loop's variable is the whole list, and a longer one than this is not followed into what is made from it. */
const MAX_COMBINED = 200;

/** What `combine` makes of some values. Where one of them is a list, that is a list too, with a result for each item. */
export function forEachItem(values: readonly Value[], combine: (texts: string[]) => string): Value {
  let rows: string[][] = [[]];
  for (const value of values) {
    const items = textsOf([value]);
    const followed = items.length > 0 && rows.length * items.length <= MAX_COMBINED ? items : [UNKNOWN];
    rows = rows.flatMap((row) => followed.map((item) => [...row, item]));
  }
  return rows.length === 1 ? combine(rows[0]) : rows.map(combine);
}

const STRING = /'''.*?'''|""".*?"""|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`/s.source;
const REGEX =
  /(?<=[(,=~:!&|?]\s*)\/(?:\\.|\[[^\]\n]*\]|[^/\\\n])+\/|\b(?:s|tr)([/|#])(?:\\.|.)*?\1(?:\\.|.)*?\1/.source;

function tokensOf(code: string, language: Language): string[] {
  const comment = language === "javascript" ? String.raw`\/\/[^\n]*|\/\*.*?\*\/` : String.raw`#[^\n]*`;
  const patterns = [
    comment,
    `[rbfu]{0,2}(?:${STRING})`,
    ...language === "python" ? [] : [REGEX],
    String.raw`[$@]?\w+|::|->|[=!<>]=+|=>|\S|\n`,
  ];
  const skipped = new RegExp(`^(?:${comment})`, "s");
  return (code.match(new RegExp(patterns.join("|"), "gs")) ?? []).filter((token) => !skipped.test(token));
}

const isName = (token = "") => /^[$@]?[A-Za-z_]\w*$/.test(token);
const isString = (token = "") => /^[rbfu]{0,2}(['"`]).*\1$/s.test(token);

/** How a string that opens in this way takes in expressions, if it does. */
function holesIn(opening: string, language: Language): RegExp | undefined {
  if (opening.includes("f")) return /\{([^{}]+)\}/g;
  if (language === "python" || /(?<!')'$/.test(opening)) return undefined;
  if (language === "javascript") return opening.endsWith("`") ? /\$\{([^{}]+)\}/g : undefined;
  return language === "ruby" ? /#\{([^{}]+)\}/g : /(\$\w+(?:\{\w+\})?)/g;
}

/** Methods that register what a server does for each request. That does not run when the program starts. */
const ROUTES = /\.(get|post|put|patch|delete|route|websocket)$/;

/** The properties of an object that are taken as a call's named arguments. */
const OPTIONS = /^(cwd|flags?|append|force)$/;

/** Python without the functions that starting it does not run: those that nothing names, and a server's routes. */
function withoutIdleFunctions(code: string): string {
  const uses = Map.groupBy(code.match(/\w+/g) ?? [], (word) => word);
  const definition = /^((?:@.*\n)*)(?:async )?def (\w+).*(?:\n+[ \t)].*)*/gm;
  return code.replace(definition, (whole, decorators: string, name) => {
    const isRoute = decorators.split("\n").some((line) => ROUTES.test(line.replace(/\(.*/, "")));
    const isUnused = !decorators && uses.get(name)!.length === 1 && !/\b(globals|getattr|fire)\b/.test(code);
    return isRoute || isUnused ? "" : whole;
  });
}

/** Calls `onUse` for each use of a name, in order. What it returns is the use's value. */
export function readCode(
  code: string,
  { language, onUse, constants }: {
    language: Language;
    onUse: (use: NameUse) => Value | undefined;
    /** The names that have a value from the start. */
    constants: Readonly<Record<string, string>>;
  },
): void {
  const variables = new Map<string, Value>(Object.entries(constants));
  let routeDepth = 0;
  const evaluate = (use: NameUse) => (routeDepth > 0 ? undefined : onUse(use));
  let keywords = new Map<string, Value>();
  /** The parameter of the function that `forEach` or `map` is being given, and what it stands for. */
  let item: { name: string; values: Value } | undefined;
  const text = (value: Value | undefined) => (typeof value === "string" ? value : UNKNOWN);
  const withoutParentheses = language === "perl" || language === "ruby";

  function read(tokens: readonly string[]): Value {
    let next = 0;
    const take = (token: string) => tokens[next] === token && ++next > 0;

    function string(token: string): Value {
      const [, prefix, quote, body] = /^(\w*)('''|"""|.)(.*)\2$/s.exec(token)!;
      const holes = holesIn(prefix + quote, language);
      const plain = prefix.includes("r")
        ? body
        : body.replace(/\\(.)/gs, (_, letter) => (letter === "n" ? "\n" : letter));
      const value = holes ? plain.replace(holes, (_, inner) => text(read(tokensOf(inner, language)))) : plain;
      if (quote !== "`" || language === "javascript") return value;
      return evaluate({ name: "system", args: [value], called: true }) ?? UNKNOWN;
    }

    /** A comprehension names its variable after using it. This reads that part ahead, and says where it lies. */
    function readLoopAhead(): { from: number; to: number } | undefined {
      const start = next;
      for (let level = 0, from = start; level >= 0 && from + 1 < tokens.length; from++) {
        level += +/^[([{]$/.test(tokens[from]) - +/^[)\]}]$/.test(tokens[from]);
        if (level !== 0 || tokens[from] !== "for") continue;
        next = from + 1;
        statement({ binds: true });
        const to = next;
        next = start;
        return { from, to };
      }
    }

    /** The first value of each comma-separated part, up to `close`. */
    function list(close: string): Value[] {
      const loop = language === "python" ? readLoopAhead() : undefined;
      const values: Value[] = [];
      let started = false;
      while (next < tokens.length && !take(close)) {
        if (next === loop?.from) next = loop.to;
        else if (take(",")) started = false;
        else if (close === ";" && tokens[next] === "\n") break;
        else if (!take("\n")) {
          const value = statement({ binds: close === "}" });
          if (!started) values.push(value);
          started = true;
        }
      }
      return values;
    }

    /** The index of the bracket that closes the one at `start`. */
    function closerOf(start: number): number {
      let index = start;
      for (let level = 1; level > 0 && ++index < tokens.length;) {
        level += +/^[([{]$/.test(tokens[index]) - +/^[)\]}]$/.test(tokens[index]);
      }
      return index;
    }

    /** If a function's parameters come next, moves past them. They hide any variable of the same name. */
    function skipParameters(): boolean {
      const isDefinition = /^(def|function)$/.test(tokens[next]);
      const start = isDefinition ? next + (tokens[next + 1] === "(" ? 1 : 2) : next;
      const end = tokens[start] === "(" ? closerOf(start) : start;
      const isArrow = language === "javascript" && tokens[end + 1] === "=>";
      if (!isArrow && !(isDefinition && tokens[start] === "(")) return false;
      const names = tokens.slice(start, end + 1).filter((token, at, all) =>
        isName(token) && !/^[=.:]$/.test(all[at - 1])
      );
      for (const name of names) variables.set(name, name === item?.name ? item.values : UNKNOWN);
      item = undefined;
      next = end + 1;
      return true;
    }

    function chain(): Value {
      if (skipParameters()) return UNKNOWN;
      const token = tokens[next++];
      let name = isName(token) ? token : "";
      let value: Value | undefined = isString(token) ? string(token) : variables.get(name);
      if (token === "(") value = list(")").reduce((_, item, index, all) => (index > 0 ? all : item), UNKNOWN);
      else if (token === "[" || token === "{") value = list(token === "[" ? "]" : "}");
      else if (!name && value === undefined) return /^\d/.test(token) ? token : UNKNOWN;

      let receivers: string[] = [];
      for (;;) {
        // A chain may go on in the next line.
        if (tokens[next] === "\n" && tokens[next + 1] === ".") next++;
        const close = { "(": ")", "[": "]", "{": name === "$ENV" ? "}" : "" }[tokens[next]];
        const isTagged = language === "javascript" && tokens[next]?.[0] === "`" && isString(tokens[next]);
        if (name && isTagged) {
          return evaluate({ name, args: [string(tokens[next++])], called: true }) ?? UNKNOWN;
        }
        const bare = withoutParentheses && isName(tokens[next - 1]) &&
          (isString(tokens[next]) || /^(\$|glob$|File$|Dir$)/.test(tokens[next] ?? ""));
        if (name && (close || bare)) {
          const key = close === "}" ? [tokens[next + 1]] : undefined;
          const parameter = /\.(forEach|map)$/.test(name) &&
            tokens.slice(next, next + 4).find((token) => isName(token) && !/^(async|function)$/.test(token));
          if (parameter && receivers.length > 0) item = { name: parameter, values: receivers };
          const isRoute = language === "javascript" && ROUTES.test(name) && /^['"`]\//.test(tokens[next + 1]);
          const outer = keywords;
          keywords = new Map();
          if (close) next++;
          const soleArgument = isName(tokens[next]) && tokens[next + 1] === ")" ? tokens[next] : undefined;
          if (isRoute) routeDepth++;
          const args = list(close || ";");
          if (isRoute) routeDepth--;
          const isChained = tokens.slice(next, next + 2).find((token) => token !== "\n") === ".";
          const use = { name, args: key ?? args, keywords, called: close !== "]", soleArgument, isChained };
          keywords = outer;
          // A loop's variable is the whole list, so its method is called for each item.
          const values = (receivers.length > 0 ? receivers : [undefined]).map((receiver) =>
            evaluate({ ...use, receiver }) ?? UNKNOWN
          );
          value = values.length > 1 ? values : values[0];
          // `require("fs").rmSync` is `fs.rmSync`.
          if (/^(require|import|__import__)$/.test(name)) {
            name = text(args[0]).replace(/^node:/, "").replace("/", ".");
          }
          if (bare) return value;
        } else if (
          /^(\.|::|->)$/.test(tokens[next]) && /^\$?\w+$/.test(tokens[next + 1] ?? "") &&
          !(language === "perl" && tokens[next] === ".")
        ) {
          receivers = [value ?? []].flat().filter((item) => typeof item === "string");
          name = `${name}.${tokens[next + 1]}`;
          next += 2;
          value = tokens[next] === "("
            ? undefined
            : evaluate({ name, receiver: receivers[0], args: [], called: false });
        } else return value ?? UNKNOWN;
      }
    }

    function expression(): Value {
      let value = chain();
      while (/^[+/.]$/.test(tokens[next]) && next + 1 < tokens.length) {
        const operator = tokens[next++];
        const right = chain();
        // `+` on a list makes a longer list, and only `/` is sure to make a path.
        value = operator === "/"
          ? forEachItem([value, right], (parts) => parts.join("/"))
          : text(value) + text(right);
      }
      const orLength = tokens[next] === "or"
        ? 1
        : /^(\|\||\?\?)$/.test(tokens[next] + tokens[next + 1])
        ? 2
        : 0;
      if (orLength === 0 || next + orLength >= tokens.length) return value;
      next += orLength;
      const fallback = expression();
      return value === "" ? fallback : value;
    }

    function statement({ binds }: { binds: boolean }): Value {
      while (/^(const|let|var|my|await|new|with)$/.test(tokens[next]) && next + 1 < tokens.length) next++;
      const name = tokens[next];
      const after = tokens[next + 1];
      if (isName(name) && /^(=|in|of)$/.test(after) && next + 2 < tokens.length) {
        next += 2;
        const value = statement({ binds });
        // Inside a call's parentheses, `a=b` names an argument.
        (binds || after !== "=" ? variables : keywords).set(name, value);
        return value;
      }
      if (
        language === "javascript" && OPTIONS.test(name) && /^[:,}]$/.test(after) &&
        /^[{,\n]$/.test(tokens[next - 1])
      ) {
        if (after === ":") next += 2;
        const value = next < tokens.length ? expression() : UNKNOWN;
        keywords.set(name, value);
        return UNKNOWN;
      }
      const value = expression();
      if (tokens[next] === "as" && isName(tokens[next + 1])) variables.set(tokens[next + 1], value);
      return value;
    }

    let last: Value = UNKNOWN;
    while (next < tokens.length) last = statement({ binds: true });
    return last;
  }
  read(tokensOf(language === "python" ? withoutIdleFunctions(code) : code, language));
}
