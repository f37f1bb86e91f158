// Rewrites the everyday part of PowerShell and cmd as bash, so that one reader and one set of rules serve both.
import { words } from "../system/text.ts";
import { UNKNOWN } from "./markers.ts";

const ALIASES = new Map(
  Object.entries({
    "remove-item": "ri rm rd rmdir del erase",
    "get-content": "gc cat type",
    "get-childitem": "gci dir ls",
    "copy-item": "cpi cp copy",
    "move-item": "mi mv move",
    "where-object": "where ?",
    "invoke-webrequest": "iwr irm invoke-restmethod",
    "invoke-expression": "iex",
    echo: "write-output write-host",
    cd: "set-location sl chdir",
    pushd: "push-location",
    popd: "pop-location",
    pwd: "get-location gl",
    mkdir: "md",
  }).flatMap(([name, aliases]) => words(aliases).map((alias) => [alias, name])),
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
  _: UNKNOWN,
  PSITEM: UNKNOWN,
};

const TOKEN =
  /<#.*?#>|#[^\n]*|`\r?\n|[ \t\r,]+|&&|\|\||[\d*]?>>?(?:&\d)?|[$@]?\(|[);\n|{}&]|\$[\w:]+ *=|@(['"])\r?\n.*?\n\1@|(?:'(?:[^']|'')*'|"(?:`.|[^"`])*"|\$\{[^}]*\}|`.|[^\s'",;|(){}&>])+|./gs;

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** Bash that makes the same calls as a PowerShell command. */
export function asBash(command: string): string {
  let bash = "";
  let atStart = true;
  let assigning = 0;
  let previous = "";
  const endAssignments = () => ')"'.repeat(assigning);
  for (const [token] of command.matchAll(TOKEN)) {
    if (/^(<?#|`\r?\n|[ \t\r,])/.test(token)) bash += " ";
    else if (/^([;\n{}&]|&&|\|\|?)$/.test(token)) {
      const chained = /^(&&|\|\|?)$/.test(token);
      if (!atStart) bash += chained ? ` ${token} ` : `${endAssignments()}\n`;
      if (!atStart && !chained) assigning = 0;
      atStart = true;
    } else if (token.endsWith("(") && token.length <= 2) {
      [bash, atStart] = [`${bash}${atStart ? "echo " : ""}"$( `, true];
    } else if (token === ")") [bash, atStart] = [`${bash} )"`, false];
    else if (/^[\d*]?>/.test(token)) [bash, atStart] = [`${bash} ${token.replace("*", "&")} `, false];
    else if (/^\$[\w:]+ *=$/.test(token)) {
      bash += `${atStart ? "" : "\n"}${nameOf(token.slice(1, -1).trim())}="$( `;
      [assigning, atStart] = [assigning + 1, true];
    } else {
      // A string or a variable is a value to print, unless `&` calls it.
      const isValue = atStart && /^['"$@]/.test(token) && previous !== "&";
      bash += (isValue ? "echo " : "") + wordOf(atStart ? ALIASES.get(token.toLowerCase()) ?? token : token);
      atStart = false;
    }
    if (token.trim()) previous = token;
  }
  return bash + endAssignments();
}

/** The same for a cmd command. */
export function cmdAsBash(command: string): string {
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
