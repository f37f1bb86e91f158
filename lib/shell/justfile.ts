// What `just` would run for some recipes. just itself is never started.
import { textOf } from "../system/files.ts";
import { homeFolder } from "../system/folders.ts";
import { absolute, parentOf, PLATFORM } from "../system/paths.ts";
import { quoted } from "../system/text.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import type { RecipeCommand, Recipes, RecipeSurroundings } from "./recipes.ts";
import type { ScriptSource } from "./scope.ts";

export const JUSTFILE_NAMES: readonly string[] = ["justfile", "Justfile", ".justfile", "JUSTFILE"];

const TOKEN =
  /'''.*?'''|""".*?"""|```.*?```|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|#[^\n]*|[\w-]+|:=|::|&&|[=!][=~]|\S/gs;

/** A line at the top level, which strings, parentheses and backslashes may continue, and the indented lines under it. */
const ITEM = /^(\S(?:'''[^]*?'''|"""[^]*?"""|```[^]*?```|\\\n|.)*)((?:\n+[ \t].*)*)/gm;

const THIS_SYSTEM = [PLATFORM === "darwin" ? "macos" : PLATFORM, ...PLATFORM === "windows" ? [] : ["unix"]];

interface JustRecipe {
  /** The tokens between its name and the colon, and those after the colon. */
  readonly parameters: readonly string[];
  readonly dependencies: readonly string[];
  readonly attributes: string;
  readonly body: string;
  readonly source: ScriptSource;
}

interface Justfile {
  readonly recipes: Map<string, JustRecipe>;
  readonly aliases: Map<string, string>;
  readonly modules: Map<string, readonly string[]>;
  readonly variables: Map<
    string,
    { readonly tokens: string[]; readonly exported: boolean; readonly source: ScriptSource }
  >;
  readonly settings: Map<string, string>;
}

function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => token[0] !== "#" && token !== "\\");
}

function unquoted(token: string): string {
  const text = token.replace(/^('''|"""|```|['"`])(.*)\1$/s, "$2");
  return token[0] === '"' ? text.replace(/\\(.)/gs, (_, letter) => (letter === "n" ? "\n" : letter)) : text;
}

function parseInto(
  justfile: Justfile,
  { file, read }: { file: string; read: (path: string) => string | undefined },
): void {
  let attributes = "";
  for (const [part, line, body] of (read(file) ?? "").replaceAll("\r\n", "\n").matchAll(ITEM)) {
    if (line[0] === "[") attributes += line;
    if (line[0] === "[" || line[0] === "#") continue;
    const tokens = tokensOf(line).filter((token) => token !== "?" && token !== "@");
    const [first, name, third] = tokens;
    const source = { file, part };
    const beside = (path: string) => absolute(parentOf(file), unquoted(path));
    const isStatement = !tokens.includes(":");
    if (first === "set" && isStatement) justfile.settings.set(name, unquoted(tokens[3] ?? "true"));
    else if (first === "alias" && third === ":=") justfile.aliases.set(name, tokens.slice(3).join(""));
    else if (first === "import" && isStatement && name) parseInto(justfile, { file: beside(name), read });
    else if (first === "mod" && isStatement) {
      const places = third ? [unquoted(third)] : [`${name}.just`, name];
      justfile.modules.set(
        name,
        places.flatMap((place) => [place, `${place}/mod.just`, `${place}/justfile`]).map(beside),
      );
    } else if (tokens.includes(":=")) {
      const at = tokens.indexOf(":=");
      const value = [...tokens.slice(at + 1), ...tokensOf(body)];
      justfile.variables.set(tokens[at - 1], { tokens: value, exported: at > 1, source });
    } else if (!isStatement) {
      const systems = attributes.match(/(?<=[[,] *)(linux|macos|unix|windows|openbsd)(?= *[\],])/g);
      const colon = tokens.indexOf(":");
      const recipe = {
        parameters: tokens.slice(1, colon),
        dependencies: tokens.slice(colon + 1),
        attributes,
        body,
        source,
      };
      if (systems?.some((system) => THIS_SYSTEM.includes(system)) ?? true) {
        justfile.recipes.set(first, recipe);
      }
    }
    attributes = "";
  }
}

interface Evaluation {
  readonly variable: (name: string) => string;
  readonly call: (name: string, args: string[]) => string;
}

/** Takes one expression from the front of `tokens`, and gives its value. */
function takeExpression(tokens: string[], evaluation: Evaluation): string {
  const take = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const enclosed = (close: string) => {
    const values: string[] = [];
    while (tokens.length > 0 && !take(close)) if (!take(",")) values.push(takeExpression(tokens, evaluation));
    return values;
  };
  if (take("if")) {
    const left = takeExpression(tokens, evaluation);
    const operator = tokens.shift();
    const right = takeExpression(tokens, evaluation);
    const [then] = take("{") ? enclosed("}") : [];
    const [otherwise] = !take("else") ? [] : take("{") ? enclosed("}") : [takeExpression(tokens, evaluation)];
    const isDecided = isKnown(left + right) && !operator?.endsWith("~");
    return (isDecided ? ((left === right) === (operator === "==") ? then : otherwise) : undefined) ?? UNKNOWN;
  }
  const token = tokens[0] === "/" ? "''" : tokens.shift() ?? "''";
  let value: string;
  if (token === "(") value = enclosed(")")[0] ?? "";
  else if (token[0] === "`") value = evaluation.call("shell", [unquoted(token)]);
  else if (/^['"]/.test(token)) value = unquoted(token);
  else value = take("(") ? evaluation.call(token, enclosed(")")) : evaluation.variable(token);
  if (take("/")) return `${value}/${takeExpression(tokens, evaluation)}`;
  return take("+") ? value + takeExpression(tokens, evaluation) : value;
}

/** Undefined where the file cannot be read. */
export function readJustfile(path: string, surroundings: RecipeSurroundings = {}): Recipes | undefined {
  const { variables: given = {}, environment, read = textOf, outputOf } = surroundings;
  if (read(path) === undefined) return undefined;
  const justfile: Justfile = {
    recipes: new Map(),
    aliases: new Map(),
    modules: new Map(),
    variables: new Map(),
    settings: new Map(),
  };
  const imported = new Set<string>();
  const readOnce = (file: string) => (imported.has(file) ? undefined : imported.add(file) && read(file));
  parseInto(justfile, { file: path, read: readOnce });
  const folder = parentOf(path);
  const isSet = (name: string) => (justfile.settings.get(name) ?? "false") !== "false";
  const opaque = ["dotenv-load", "dotenv-filename", "dotenv-path", "dotenv-required"].some(isSet);
  const values = new Map(Object.entries(given));

  function evaluationIn(source: ScriptSource, locals: ReadonlyMap<string, string> = new Map()): Evaluation {
    return {
      variable: (name) => locals.get(name) ?? valueOf(name),
      call(name, [first = "", ...rest]) {
        if (name === "shell") return (outputOf?.(first, source) ?? UNKNOWN).trimEnd();
        if (/^env(_var(_or_default)?)?$/.test(name)) return environment?.(first) ?? rest[0] ?? UNKNOWN;
        if (/^(justfile|source)_dir(ectory)?$/.test(name)) return folder;
        if (/^home_dir(ectory)?$/.test(name)) return homeFolder();
        if (name === "join") return [first, ...rest].join("/");
        return { quote: quoted(first), just_executable: "just", justfile: path, os: THIS_SYSTEM[0] }[name] ??
          UNKNOWN;
      },
    };
  }

  function valueOf(name: string): string {
    const variable = justfile.variables.get(name);
    if (!values.has(name) && variable) {
      values.set(name, UNKNOWN);
      values.set(name, takeExpression([...variable.tokens], evaluationIn(variable.source)));
    }
    return values.get(name) ?? UNKNOWN;
  }

  /** Gives a recipe's parameters their values, and takes those that it uses from the front of `args`. */
  function bind({ parameters, source }: JustRecipe, args: string[]) {
    const locals = new Map<string, string>();
    const exported: string[] = [];
    const used: string[] = [];
    const tokens = [...parameters];
    while (tokens.length > 0) {
      const marks = tokens.splice(0, tokens.findIndex((token) => !/^[+*$]$/.test(token)));
      const name = tokens.shift()!;
      // A default is one value, so a `+` after it belongs to the next parameter.
      const length = tokens[0] !== "=" ? 0 : tokens.slice(1, 3).includes("(") ? tokens.indexOf(")") + 1 : 2;
      const fallback = takeExpression(tokens.splice(0, length).slice(1), evaluationIn(source, locals));
      const taken = args.splice(0, marks.some((mark) => mark !== "$") ? args.length : 1);
      locals.set(name, taken.length > 0 ? taken.join(" ") : fallback);
      used.push(...taken.length > 0 || !fallback ? taken : [fallback]);
      if (marks.includes("$") || isSet("export")) exported.push(name);
    }
    return { locals, exported, used };
  }

  function ownCommands(
    target: string,
    { recipe, bound }: { recipe: JustRecipe; bound: ReturnType<typeof bind> },
  ) {
    const { attributes, source } = recipe;
    const evaluation = evaluationIn(source, bound.locals);
    const indent = /\n([ \t]+)\S/.exec(recipe.body)?.[1] ?? "";
    const text = recipe.body.replaceAll(`\n${indent}`, "\n").trim()
      .replace(
        /\{\{\{\{|\{\{(.*?)\}\}/gs,
        (_, inner) => (inner ? takeExpression(tokensOf(inner), evaluation) : "{{"),
      );
    const exported = [...justfile.variables].filter(([, { exported }]) => exported || isSet("export")).map((
      [name],
    ) => name);
    const env = Object.fromEntries(
      [...exported, ...bound.exported].map((name) => [name, evaluation.variable(name)]),
    );
    const own = /working-directory\W+?['"](.*?)['"]/.exec(attributes)?.[1] ??
      justfile.settings.get("working-directory");
    const cwd = attributes.includes("no-cd")
      ? surroundings.typedIn ?? folder
      : surroundings.cwd ?? absolute(folder, own ?? ".");
    const isPositional = isSet("positional-arguments") || attributes.includes("positional-arguments");
    const shared = { target, cwd, source, env, opaque, args: isPositional ? bound.used : [] };
    const script = /^#!.*?(python|node|bun|deno|ruby|perl|\n|$)/.exec(text) ??
      /\bscript\b(?:.*?(python|node|uv))?/.exec(attributes);
    if (script) {
      return [{ ...shared, text, interpreter: script[1]?.trim().replace("uv", "python") || undefined }];
    }
    return text.split(/(?<!\\)\n/).map((line) => ({ ...shared, text: line.replace(/^[@-]+/, "") })).filter((
      { text },
    ) => text);
  }

  function commandsOf(goals: readonly string[]): RecipeCommand[] {
    const commands: RecipeCommand[] = [];
    const done = new Set<string>();

    function run(typed: string, args: string[]): void {
      const [name, ...inner] = (justfile.aliases.get(typed) ?? typed).split("::");
      const module = justfile.modules.get(name)?.find((file) => read(file) !== undefined);
      if (module && module !== path) {
        const goals = [...inner, ...args.splice(0)];
        commands.push(...readJustfile(module, { ...surroundings, cwd: undefined })?.commandsOf(goals) ?? []);
      }
      const recipe = justfile.recipes.get(name);
      if (!recipe) return;
      const bound = bind(recipe, args);
      const key = JSON.stringify([name, bound.used]);
      if (done.has(key)) return;
      done.add(key);
      const tokens = [...recipe.dependencies];
      const runDependencies = () => {
        for (let token; (token = tokens.shift()) && token !== "&&";) {
          let dependency = token === "(" ? tokens.shift() ?? "" : token;
          while (tokens[0] === "::") dependency += tokens.splice(0, 2).join("");
          const given: string[] = [];
          while (token === "(" && tokens.length > 0 && tokens[0] !== ")") {
            given.push(takeExpression(tokens, evaluationIn(recipe.source, bound.locals)));
          }
          run(dependency, given);
        }
      };
      runDependencies();
      commands.push(...ownCommands(name, { recipe, bound }));
      runDependencies();
    }

    const names = [...justfile.recipes.keys()];
    const marked = names.find((name) => /[[,] *default *[\],]/.test(justfile.recipes.get(name)!.attributes));
    const first = names.find((name) => justfile.recipes.get(name)!.source.file === path);
    const pending = goals.length > 0 ? [...goals] : [marked ?? first ?? ""];
    while (pending.length > 0) run(pending.shift()!, pending);
    return commands;
  }

  return { targets: [...justfile.recipes.keys(), ...justfile.aliases.keys()], commandsOf };
}
