// The statements that destroy data, and the databases in which that costs nothing.
import type { EffectOf } from "../../effects/effect.ts";
import { placeOf, resolved } from "../../effects/places.ts";
import { isAsInHead } from "../../effects/script_files.ts";
import { isKnown, REMOTE } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { oneLine } from "../../system/text.ts";
import { presenceAt } from "../presence.ts";
import type { MaybeLoss, World } from "../rule.ts";

/** Comments, strings, quoted function bodies and a client's own commands. A DO block runs at once, and stays. */
const NOT_SQL = /--[^\n]*|\/\*.*?\*\/|'(?:''|[^'])*'|(?<=\bas\s*)\$(\w*)\$.*?\$\1\$|^[ \t]*[\\.#][^\n]*/gims;

const DROPS =
  /^(drop|truncate)\s|^alter\s+table\b.*\bdrop\s+(?!constraint|default|not|index|key|foreign|primary)/is;

/** These hold no rows of their own. With CASCADE, a column that depends on one would go too. */
const DROPS_NO_ROWS =
  /^drop\s+(index|(materialized\s+)?view|trigger|function|procedure|policy|rule)\s(?!.*\bcascade\b)/is;

/** What stands before a statement that runs at once inside another, as in a DO block. */
const LEAD_IN =
  /^(explain\s+\(?analyze\)?|do\s+\$\w*\$\s*begin)\s+(?=delete|update|with)|^(?!create\b).*?\b(begin|then|else|loop)\s+(?=(drop|truncate)\s)/is;

/** A string from which such a statement is put together, for each of a list of tables. */
const BUILT_STATEMENT =
  /(?:\b(?:execute|select)\s+|\b(?:format|concat)\s*\(\s*)'((?:drop\s+(?:table|schema|database)|truncate)\b[^']*)'/i;

/** A WHERE that leaves some rows out. */
const LIMITING_WHERE =
  /\bwhere\b(?!\s+(true|1|1\s*=\s*1|id\s+is\s+not\s+null|id\s*(>=?|!=|<>)\s*(0|-1))\s*$)/i;

/** A statement's verb, and the table or database that it is about. */
const SUBJECT =
  /^(create|drop|truncate|delete|update)\s+(?:(?:temp\w*|table|database|from|if exists)\s+)*([\w."]+)/i;

const MONGO_DESTRUCTION = /\.(dropDatabase\(|drop\(|(deleteMany|remove|updateMany)\(\s*(\{\s*\}|\)))/;
const REDIS_DESTRUCTION = /^\s*(flush(all|db)\b|(del|unlink) \ufdd0)/im;

/** The first SQL statement that destroys data in something that is not among the names just `made`. */
function destructiveSql(text: string, made: Set<string>): string | undefined {
  const code = text.replace(NOT_SQL, (match) => (match[0] === "'" ? "''" : " "));
  const statements = code.split(/;|^[ \t]*go[ \t\r]*$/im).map((statement) => statement.trim())
    .filter((statement) => /\w/.test(statement));
  const isRolledBack = /^(begin|start transaction)/i.test(statements[0]) &&
    /^rollback/i.test(statements.at(-1)!);
  if (isRolledBack && !/\bcommit\b/i.test(code)) return undefined;
  return statements.find((whole) => {
    const [, verb, subject] = SUBJECT.exec(whole) ?? [];
    if (/^create$/i.test(verb) && !/^(if|schema)$/i.test(subject)) made.add(subject);
    if (made.has(subject)) return false;
    const statement = whole.replace(LEAD_IN, "");
    return (DROPS.test(statement) && !DROPS_NO_ROWS.test(statement)) ||
      levelsOf(statement).some(changesEveryRow);
  })?.replace(LEAD_IN, "");
}

/** A destructive statement that a query puts together, and that is then run: by EXECUTE, by `\gexec` or through a pipe. */
function builtSql(text: string, call?: Call): string | undefined {
  const code = text.replace(NOT_SQL, (match) => (match[0] === "'" ? match : " "));
  const isRun = /\bexecute\b/i.test(code) || text.includes("\\gexec") || call?.shown === false;
  return isRun ? BUILT_STATEMENT.exec(code)?.[1].concat("…") : undefined;
}

/** Each level of parentheses is a statement of its own, which a WHERE on another level does not limit. */
function levelsOf(statement: string): string[] {
  const open = [""];
  const closed: string[] = [];
  for (const part of statement.split(/([()])/)) {
    if (part === "(") open.push("");
    else if (part === ")" && open.length > 1) {
      closed.push(open.pop()!.trim());
      open[open.length - 1] += "[]";
    } else open[open.length - 1] += part;
  }
  return [...open, ...closed];
}

function changesEveryRow(level: string): boolean {
  return /^(with\b.*\]\s*)?(delete\s|update\s.*\bset\b)/is.test(level) && !LIMITING_WHERE.test(level);
}

/** The databases that earlier calls of the same command make. Making one fails if it exists, so they start empty. */
function scratchDatabases(calls: readonly Call[]): string[] {
  return calls.flatMap(({ program, args, stdin }) => {
    if (program === "createdb") {
      return optionsOf(args, { valued: "h p U O T E D l host port username owner template" }).operands.slice(
        0,
        1,
      );
    }
    if (/admin$/.test(program) && args.includes("create")) return args[args.indexOf("create") + 1] ?? [];
    if (!/sql|mariadb|cli/.test(program)) return [];
    return Array.from(
      [...args, stdin].join("\n").matchAll(/\bcreate database (?!if\b)["`]?(\w+)/gi),
      ([, name]) => name,
    );
  }).filter(isKnown);
}

/** Whether a call runs in a container that the same command started, with no volume. */
function isInScratchContainer({ parent }: Call, calls: readonly Call[]): boolean {
  const isDocker = (call: Call, verb: string) =>
    /^(docker|podman)$/.test(call.program) && call.args[0] === verb;
  if (!parent) return false;
  if (!isDocker(parent, "exec")) return isInScratchContainer(parent, calls);
  return calls.filter((call) => isDocker(call, "run")).some(({ args }) => {
    const options = optionsOf(args, { valued: "name" });
    return !options.has("v volume mount volumes-from") &&
      options.values("name").some((name) => parent.args.includes(name));
  });
}

/** Whether a call works on a database that the same command made. */
export function isOnScratchDatabase(call: Call, { calls }: World): boolean {
  if (isInScratchContainer(call, calls)) return true;
  return scratchDatabases(calls).some((name) => databasesNamedBy(call).includes(name));
}

/** The arguments of a client that may be a database's name, bare or at the end of an address. */
function databasesNamedBy({ args }: Call): string[] {
  return args.filter((_, index) => !/^(-[Uuh]|--user(name)?|--host)$/.test(args[index - 1] ?? ""))
    .map((arg) => arg.replace(/^(-[dD]|--(dbname|database)=|\w+:\/\/[^/]*\/)|\?.*/g, ""));
}

/** Whether a script that is as in HEAD works on the project's test database, going by that one's name. */
export async function isOnTestDatabase(call: Call, statement = ""): Promise<boolean> {
  const dropped = /^drop\s+database\s+(?:if\s+exists\s+)?["`]?(\w+)/i.exec(statement)?.[1];
  const names = dropped ? [dropped] : databasesNamedBy(call);
  return names.some((name) => /^(test_\w+|\w+_test)$/.test(name)) && await isAsInHead(call);
}

/** Whether a database file is temporary, or is only made by this command. */
function isScratchFile(file: string, { project, calls }: World): boolean {
  if (placeOf(resolved(file), project) === "temporary") return true;
  if (!isKnown(file) || file.startsWith(REMOTE) || presenceAt(file)) return false;
  const maker = calls.find(({ args, scope }) => args.some((arg) => hostPath(scope, arg) === file));
  // A database under a new name is still the old one.
  return maker !== undefined && !/^(mv|ln)$/.test(maker.program);
}

/** What a query would cost. */
export async function lossOfQuery(
  { language, text, file }: EffectOf<"query">,
  world: World,
  call?: Call,
): Promise<MaybeLoss> {
  let statement: string | undefined;
  if (language === "sql") {
    const made = /\bdrop\s+database\b/i.test(text) ? scratchDatabases(world.calls) : [];
    statement = destructiveSql(text, new Set(made)) ?? builtSql(text, call);
  } else if (language === "mongo") {
    statement = MONGO_DESTRUCTION.exec(text.replace(/"[^"]*"|'[^']*'/g, "''"))?.[0].concat("…");
  } else statement = REDIS_DESTRUCTION.exec(text)?.[0];
  if (!statement || (file && isScratchFile(file, world))) return false;
  if (call && !/^drop\s+database/i.test(statement) && isOnScratchDatabase(call, world)) return false;
  if (call && await isOnTestDatabase(call, statement)) return false;
  return { reason: `${oneLine(statement.replace(/\bpassword\b.*/is, ""), 60)} destroys data` };
}
