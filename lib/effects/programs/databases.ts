// Database clients and the consoles of web frameworks, and the statements that reach them.
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { stat, textOf } from "../../system/files.ts";
import { absolute, parentOf } from "../../system/paths.ts";
import { words } from "../../system/text.ts";
import type { Control, Disk, Effect, EffectOf, Program, Programs } from "../effect.ts";
import { CONTENT_OF, contentMark, writes } from "./build.ts";
import { railsNew } from "./generators.ts";

const MAX_FILE_MB = 16;

/** A file's content, or a client's command that runs a file. */
const INCLUDE = new RegExp(
  String.raw`${CONTENT_OF}(\S+)|^(\\ir?|\\include\w*|\.read|source) +['"]?([^\s;'"]+)`,
  "gm",
);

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
  const seen = new Set<string>();
  const unread: Effect[] = [];
  function contentOf(path: string): string {
    if (seen.has(path)) return "";
    seen.add(path);
    const text = disk.written(path) ?? textOf(path, MAX_FILE_MB << 20);
    if (text === undefined && stat(path)?.isFile) {
      unread.push({
        kind: "unread",
        reason: `Its statements cannot be read, or are over the limit of ${MAX_FILE_MB} MB`,
      });
    }
    return withIncludes(text ?? "", parentOf(path));
  }
  function withIncludes(text: string, folder?: string): string {
    return text.replace(INCLUDE, (_, encoded, command, file) => {
      if (encoded) return contentOf(decodeURIComponent(encoded));
      return contentOf(
        folder && /^\\ir|relative/.test(command) ? absolute(folder, file) : hostPath(call.scope, file),
      );
    });
  }
  const all = [
    withIncludes(texts.join(query.language === "sql" ? ";\n" : "\n")),
    withIncludes(call.stdin),
    ...files.map((file) => contentOf(hostPath(call.scope, file))),
  ];
  return [...all.map((text): Effect => ({ kind: "query", text, ...query })), ...unread];
}

/** A row for a client that takes statements and script files through flags. */
function client(
  { text, file = "", valued = "", language = "sql" }: {
    text: string;
    file?: string;
    valued?: string;
    language?: Query["language"];
  },
): (call: Call, disk: Disk) => Effect[] {
  return (call, disk) => {
    const options = optionsOf(call.args, { valued: `${text} ${file} ${valued}` });
    const scripts = language === "mongo" ? options.operands.filter((arg) => arg.endsWith(".js")) : [];
    // Statements and files run in the order in which they are given, so a file may be inside a transaction.
    const texts = options.flags.flatMap(({ name, value = "" }) => {
      if (words(file).includes(name)) return contentMark(hostPath(call.scope, value));
      return words(text).includes(name) ? value : [];
    });
    return queries(call, {
      texts,
      files: scripts,
      language,
      disk,
    });
  };
}

/** For a client that takes statements as plain arguments. */
function anyArgument(call: Call, disk: Disk): Effect[] {
  const { operands, flags, values } = optionsOf(call.args, { valued: "f file" });
  const texts = [...operands, ...flags.flatMap(({ value }) => value ?? [])];
  return queries(call, { texts, files: values("f file"), language: "sql", disk });
}

const embedded: Program = (call, disk) => {
  const { operands: [database, ...texts], values } = optionsOf(call.args, {
    valued: "c s f cmd init separator newline nullvalue",
    singleDash: true,
  });
  if (!database || database.includes(":memory:") || call.args.includes("-readonly")) return [];
  const file = hostPath(call.scope, database);
  const namedBy = (command: RegExp) => texts.flatMap((text) => command.exec(text)?.[1] ?? []);
  return [
    ...queries(call, {
      texts: [...values("c s cmd"), ...texts],
      files: values("f init"),
      language: "sql",
      file,
      disk,
    }),
    ...writes(call, namedBy(/^\.(?:backup|save) +['"]?([^\s'"]+)['"]?$/), { how: "replace", from: [file] }),
    ...namedBy(/^(\.restore) /).flatMap(() => writes(call, [database], { how: "replace" })),
  ];
};

/** Hands the code that a framework's console is given, or else its stdin, to the language's interpreter. */
function inConsole(
  interpreter: readonly [program: string, flag: string],
  code: string | undefined,
): Control[] {
  return [{ kind: "run", argv: code === undefined ? interpreter.slice(0, 1) : [...interpreter, code] }];
}

export const DATABASE_PROGRAMS: Programs = {
  "psql pgcli usql": client({ text: "c command", file: "f file", valued: "h p U d v o" }),
  // An attached password, as in -psecret, must not be read as more flags.
  "mysql mariadb mycli": (call, disk) =>
    client({ text: "e execute", valued: "h P u D S" })({
      ...call,
      args: call.args.filter((arg) => !/^-p/.test(arg)),
    }, disk),
  sqlcmd: client({ text: "Q q", file: "i", valued: "S U P d" }),
  "clickhouse-client clickhouse snowsql": client({ text: "q query", file: "queries-file" }),
  "cqlsh cockroach trino": client({ text: "e execute", file: "f file" }),
  "bq turso wrangler sqlplus invoke-sqlcmd": anyArgument,
  "prisma supabase": (
    call,
    disk,
  ) => (/^db (execute|query)/.test(call.args.join(" ")) ? anyArgument(call, disk) : []),
  "sqlite3 sqlite duckdb litecli": embedded,
  "mongo mongosh": client({ text: "eval", file: "f file", language: "mongo" }),
  "redis-cli valkey-cli keydb-cli"(call, disk) {
    const { operands } = optionsOf(call.args, {
      valued: "h p a n u s r i user pass cacert cert key",
      leading: true,
    });
    return queries(call, { texts: [operands.join(" ")], language: "redis", disk });
  },
  "pg_dump pg_dumpall mysqldump"(call) {
    const output = call.program === "mysqldump" ? "r result-file" : "f file";
    return writes(
      call,
      optionsOf(call.args.filter((arg) => !/^-p./.test(arg)), { valued: `${output} h U u d F t n` }).values(
        output,
      ),
      { how: "replace" },
    );
  },

  "manage.py django-admin flask"(call, disk) {
    const options = optionsOf(call.args, { valued: "c command app settings" });
    if (options.operands[0] === "dbshell") {
      return anyArgument({
        ...call,
        args: call.args.filter((arg) => arg !== "--"),
      }, disk);
    }
    return /^shell(_plus)?$/.test(options.operands[0])
      ? inConsole(["python", "-c"], options.values("c command")[0])
      : [];
  },
  rails(call, disk, scripts) {
    const [verb, code] = optionsOf(call.args, { valued: "e environment" }).operands;
    if (/^(db|dbconsole)$/.test(verb)) return anyArgument(call, disk);
    if (/^(r|runner|c|console)$/.test(verb)) {
      return inConsole(["ruby", "-e"], verb[0] === "r" && code !== "-" ? code : undefined);
    }
    return railsNew(call, disk, scripts);
  },
  artisan(call) {
    const options = optionsOf(call.args, { valued: "execute env" });
    if (options.operands[0] === "tinker") return inConsole(["php", "-r"], options.values("execute")[0]);
    // It puts a new key in place of the one that everything was encrypted with.
    return options.operands[0] === "key:generate" && !options.has("show")
      ? writes(call, [".env"], { how: "edit" })
      : [];
  },
};
