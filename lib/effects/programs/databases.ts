// Database clients, and the statements that reach them.
import { type Call, hostPath } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import type { Disk, Effect, EffectOf, Program, Programs } from "../effect.ts";
import { optionsOf } from "../../shell/options.ts";
import { CONTENT_OF } from "./build.ts";

type Query = Pick<EffectOf<"query">, "language" | "file">;

/** Everything that a client is given: text in arguments, script files and stdin. */
function queries(
  call: Call,
  { texts, files = [], disk, ...query }: Query & {
    texts: readonly string[];
    files?: readonly string[];
    disk: Disk;
  },
): Effect[] {
  const content = (path: string) => disk.written(path) ?? textOf(path) ?? "";
  const withFiles = (text: string) =>
    text.replace(new RegExp(`${CONTENT_OF}(\\S+)`, "g"), (_, path) => content(decodeURIComponent(path)))
      .replace(/^(?:\\ir?|\.read|source) +([^\s;]+)/gm, (_, file) => content(hostPath(call.scope, file)));
  return [
    texts.join(query.language === "sql" ? ";\n" : "\n"),
    call.stdin,
    ...files.map((file) => content(hostPath(call.scope, file))),
  ]
    .map((text) => ({ kind: "query", text: withFiles(text), ...query }));
}

/** A row for a client that takes statements and script files through flags. */
function client(
  { text, file = "", valued = "", language = "sql" }: {
    text: string;
    file?: string;
    valued?: string;
    language?: Query["language"];
  },
): Program {
  return (call, disk) => {
    const options = optionsOf(call.args, { valued: `${text} ${file} ${valued}` });
    const scripts = language === "mongo" ? options.operands.filter((arg) => arg.endsWith(".js")) : [];
    return queries(call, {
      texts: options.values(text),
      files: [...options.values(file), ...scripts],
      language,
      disk,
    });
  };
}

/** A row for a client that takes statements as plain arguments. */
const anyArgument: Program = (call, disk) =>
  queries(call, { texts: call.args.map((arg) => arg.replace(/^--[\w-]+=/, "")), language: "sql", disk });

const embedded: Program = (call, disk) => {
  const [database, ...texts] = call.args.filter((arg, index) =>
    arg[0] !== "-" && !/^-(cmd|separator|init)$/.test(call.args[index - 1])
  );
  const inMemory = !database || database.includes(":memory:") || call.args[0] === "-c";
  return inMemory
    ? []
    : queries(call, { texts, language: "sql", file: hostPath(call.scope, database), disk });
};

export const DATABASE_PROGRAMS: Programs = {
  "psql pgcli usql": client({ text: "c command", file: "f file", valued: "h p U d v o" }),
  // An attached password, as in -psecret, must not be read as more flags.
  "mysql mariadb mycli": (call, disk, scripts) =>
    client({ text: "e execute", valued: "h P u D S" })(
      {
        ...call,
        args: call.args.filter((arg) => !/^-p/.test(arg)),
      },
      disk,
      scripts,
    ),
  sqlcmd: client({ text: "Q q", file: "i", valued: "S U P d" }),
  "clickhouse-client clickhouse snowsql": client({ text: "q query", file: "queries-file" }),
  "cqlsh cockroach trino": client({ text: "e execute", file: "f file" }),
  "bq turso wrangler sqlplus invoke-sqlcmd": anyArgument,
  "manage.py prisma rails"(call, disk, scripts) {
    return /^(dbshell|db execute|dbconsole)/.test(call.args.join(" "))
      ? anyArgument(call, disk, scripts)
      : [];
  },
  "sqlite3 sqlite duckdb litecli": embedded,
  "mongo mongosh": client({ text: "eval", file: "f file", language: "mongo" }),
  "redis-cli valkey-cli keydb-cli"(call, disk) {
    const { operands } = optionsOf(call.args, {
      valued: "h p a n u s r i user pass cacert cert key",
      leading: true,
    });
    return queries(call, { texts: [operands.join(" ")], language: "redis", disk });
  },
};
