// Rewrites the everyday part of PowerShell and cmd as bash, so that one reader and one set of rules serve both.
import { memoized } from "../system/memoized.ts";
import { quoted, words } from "../system/text.ts";
import type { Original } from "./frame.ts";

/** Bash, and the way back to what was typed. */
export interface Translation {
  readonly text: string;
  readonly original: Original;
}

/** Each cmdlet, or the bash command that does the same, and its other names. */
const ALIASES: Readonly<Record<string, string>> = {
  "remove-item": "ri rm rd rmdir del erase",
  "get-content": "gc cat type",
  "get-childitem": "gci dir ls",
  "copy-item": "cpi cp copy",
  "move-item": "mi mv move",
  "select-string": "sls",
  "where-object": "where ?",
  "invoke-webrequest": "iwr irm invoke-restmethod",
  "invoke-expression": "iex",
  echo: "write-output write-host",
  cd: "set-location sl chdir",
  pushd: "push-location",
  popd: "pop-location",
  pwd: "get-location gl",
  mkdir: "md",
};

const nameBehind = memoized((alias: string) =>
  Object.keys(ALIASES).find((name) => words(ALIASES[name]).includes(alias))
);

const VARIABLES: Readonly<Record<string, string>> = {
  NULL: "/dev/null",
  TRUE: "true",
  FALSE: "false",
  USERPROFILE: '"$HOME"',
  TEMP: '"${TEMP:-/tmp}"',
  TMP: '"${TEMP:-/tmp}"',
  SYSTEMROOT: "C:/Windows",
  WINDIR: "C:/Windows",
  APPDATA: '"$HOME"/AppData/Roaming',
  LOCALAPPDATA: '"$HOME"/AppData/Local',
  PSITEM: '"$_"',
};

const TOKEN =
  /<#.*?#>|#[^\n]*|`\r?\n|[ \t\r,]+|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|[);\n|{}&]|\$[\w:]+ *=|@(['"])\r?\n.*?\n\1@|(?:'(?:[^']|'')*'|"(?:`.|[^"`])*"|\$\{[^}]*\}|`.|[^\s'",;|(){}&>])+|./gs;

const PRINT = String.raw`printf '%s\n' `;

/** Bash that makes the same calls as a PowerShell command. A value is text with one item on each line. */
export function asBash(command: string): Translation {
  const loops = command.replace(/\bforeach *\( *\$(\w+) +in +(.*?)\)\s*\{/gi, "$2 | each:$1 {")
    .replace(/\| *(foreach-object|foreach|%) *\{/gi, "| each:_ {");
  let bash = "";
  let atStart = true;
  let previous = "";
  let assigning = 0;
  /** Where each token was typed, and where its translation starts. */
  const places: { from: number; to: number; translated: number }[] = [];
  const blocks: string[] = [];
  const emit = (text: string, { starts = false } = {}) => {
    bash += text;
    atStart = starts;
  };
  const endStatement = () => {
    if (!atStart) emit(`${')"'.repeat(assigning)}\n`, { starts: true });
    assigning = 0;
  };
  for (const { 0: token, index } of loops.matchAll(TOKEN)) {
    places.push({ from: index, to: index + token.length, translated: bash.length });
    if (/^(<?#|`\r?\n|[ \t\r,])/.test(token)) bash += " ";
    else if (/^(&&|\|\|?)$/.test(token)) emit(atStart ? "" : ` ${token} `, { starts: true });
    else if (token.startsWith("each:")) emit(`while read -r ${nameOf(token)}; do :`);
    else if (/^[;\n{}&]$/.test(token)) {
      endStatement();
      if (token === "{") blocks.push(previous.startsWith("each:") ? "done" : "");
      if (token === "}" && blocks.pop()) emit("done");
    } else if (/^[$@]?\($/.test(token)) emit(`${atStart ? PRINT : ""}"$( `, { starts: true });
    else if (token === ")") emit(' )"');
    else if (/^[\d*]?>/.test(token)) emit(` ${token.replace("*", "&")} `);
    else if (/^\$[\w:]+ *=$/.test(token)) {
      emit(`${atStart ? "" : "\n"}${nameOf(token.slice(1, -1).trim())}="$( `, { starts: true });
      assigning++;
    } else {
      // A string or a variable is a value to print, unless `&` calls it.
      const isValue = atStart && /^['"$@]/.test(token) && previous !== "&";
      emit((isValue ? PRINT : "") + wordOf(atStart ? nameBehind(token.toLowerCase()) ?? token : token));
    }
    if (token.trim()) previous = token;
  }
  endStatement();
  const tokenAt = (offset: number) => {
    let low = 0;
    for (let high = places.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (places[middle].translated <= offset) low = middle;
      else high = middle;
    }
    return places[low];
  };
  return {
    text: bash,
    original: ({ pos, end }) => loops.slice(tokenAt(pos).from, tokenAt(end - 1).to).trim(),
  };
}

/** The same for a cmd command. */
export function cmdAsBash(command: string): Translation {
  return asBash(command.replace(/%(\w+)%/g, "${env:$1}").replace(/\b(cd|chdir) +\/d\b/gi, "cd"));
}

function nameOf(variable: string): string {
  return variable.replace(/^\w+:/, "").replace(/\W/g, "_").toUpperCase();
}

function wordOf(token: string): string {
  if (/^@['"]/.test(token)) return quoted(token.slice(2, -2).trim());
  const parts = token.replaceAll("\\", "/").matchAll(/'((?:[^']|'')*)'|"((?:`.|[^"`])*)"|([^'"]+)/gs);
  const word = [...parts].map(([, literal, text, bare]) => {
    if (literal !== undefined) return withWildcards(literal.replaceAll("''", "'"));
    return (text ?? bare).split(/(`.|\$\{[^}]*\}|\$(?:env:)?\w+(?:\.(?:FullName|Path)\b)?)/is).map(
      (piece) => {
        if (!/^\$[{\w]/.test(piece)) return withWildcards(piece.replace(/^`/, ""));
        const name = nameOf(piece.replace(/^\$\{?|\}$|\.\w+$/g, ""));
        return VARIABLES[name] ?? `"\${${name}}"`;
      },
    ).join("");
  }).join("");
  return word.replace(/^'~(?=[/'])/, `"$HOME"'`) || "''";
}

/** Cmdlets expand wildcards themselves, in quotes too. Text with spaces is more likely a message than a path. */
function withWildcards(text: string): string {
  if (text === "") return "";
  return /\s/.test(text) && !text.includes("/") ? quoted(text) : quoted(text).replace(/[*?]/g, "'$&'");
}
