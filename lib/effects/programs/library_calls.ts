// The library calls in one-liners and short scripts that make paths or have effects.
import { dirname } from "@std/path/posix";
import { DOWNLOADED, isKnown, UNKNOWN } from "../../shell/markers.ts";
import { type Call, shellPath, valuesOf } from "../../shell/scope.ts";
import { temporaryFolders } from "../../system/folders.ts";
import { absolute } from "../../system/paths.ts";
import type { Control, Disk, Effect } from "../effect.ts";
import { type Language, type NameUse, readCode, type Value } from "../inline_code.ts";
import { ACTION } from "../selection.ts";
import { copies, deletes, reads, writes } from "./build.ts";
import { selected } from "./find.ts";

const PATH_MAKER =
  /^(Path|Pathname|join|joinpath|resolve|absolute|abspath|realpath|expanduser|expand_path|str|text|list|sorted)$/;
const REMOVES_TREE =
  /\b(rmtree|rm_rf?|remove_(tree|dir|entry\w*)|rimraf(Sync|\.sync)?|rmSync|rmdirSync|emptyDirSync|removeSync)$|\b(fs|promises|Deno)\.(rm|rmdir|remove)$/;
const SPAWNS =
  /\b(os\.)?(system|popen)$|^(shell_exec|passthru)$|\b(exec|execFile|spawn)Sync$|\b(subprocess|sp|child_process|cp)\.\w+$/;
const COPIES =
  /\bshutil\.(copy\w*|move)$|\bos\.(rename|replace)$|\b(copyFile|cp|rename)Sync$|FileUtils\.(cp|mv)\w*$/;

/** How pandas, openpyxl, numpy and their kin read and write a whole file. */
const LOADS_DATA =
  /\b(read_(csv|excel|json|parquet|pickle)|load_workbook|(np|torch|joblib)\.load|Image\.open|Document|nbformat\.read)$/;
const SAVES_DATA =
  /\.(to_(csv|excel|json|parquet|pickle)|write_(csv|parquet)|save)$|\b(joblib\.dump|nbformat\.write)$/;

const flat = (values: readonly Value[]) => (values as readonly unknown[]).flat(3) as string[];

/** The value of a use that makes a path. */
function pathValue(
  { name, receiver, args, called }: NameUse,
  { call, argv, file }: { call: Call; argv: readonly string[]; file?: string },
): Value | undefined {
  const parts = [
    ...receiver !== undefined && !/\b(os|path|File|Dir)\.\w+$/.test(name) ? [receiver] : [],
    ...flat(args),
  ];
  const variable = (name: string) => valuesOf(call.scope, name)[0] ?? "";
  const last = name.replace(/.*\./, "");
  if (/^(home|homedir)$/.test(last)) return variable("HOME");
  if (/^(cwd|getcwd|pwd)$/.test(last)) return call.scope.cwd;
  if (file && name.startsWith("import.meta.")) {
    return /^dir/.test(last) ? dirname(file) : last === "env" ? undefined : file;
  }
  if (last === "URL" && args.length === 2) {
    return isKnown(parts.join("")) ? absolute(dirname(parts[1]), parts[0]) : undefined;
  }
  if (/^(fileURLToPath|fromFileUrl|pathname)$/.test(last)) return parts[0];
  if (last === "parents" && receiver && isKnown(receiver)) {
    return args.length === 0 ? receiver : receiver + "/..".repeat(Number(args[0]) + 1);
  }
  if (/^(tmpdir|gettempdir)$/.test(last)) return temporaryFolders()[0];
  if (/^(mkdtemp(Sync)?|mks?temp|mktmpdir|tempdir|makeTemp\w+|(Named)?Temporary\w+)$/.test(last)) {
    return `${temporaryFolders()[0]}/made-${Deno.pid}`;
  }
  if (/process\.env\.\w+$/.test(name)) return variable(last);
  if (/(environ|env)(\.get)?$|getenv$|^\$?ENV$/.test(name) && args.length > 0) {
    return variable(flat(args)[0]) || args[1];
  }
  if (/argv$/i.test(last) && args.length > 0) {
    // Before a script's own arguments come its name and, for node, the interpreter's.
    const skipped = last !== "argv" ? 0 : file && name.startsWith("process.") ? 2 : 1;
    return argv[Number(args[0]) - skipped];
  }
  if (/^(parent|dirname)$/.test(last) && isKnown(parts[0] ?? UNKNOWN)) {
    return /(^|\/)\.\.?$/.test(parts[0]) ? `${parts[0]}/..` : dirname(parts[0]);
  }
  if (last === "name" && receiver?.includes("/made-")) return receiver;
  if (!called) return undefined;
  if (/^(r?glob|iglob|globSync)$/.test(last)) {
    const pattern = parts.filter((part) => part !== UNKNOWN || part === parts[0]).join("/");
    const [, root = ".", rest] = /^(?:([^*?[]*)\/)?(.*)$/s.exec(pattern)!;
    const deep = last === "rglob" || rest.includes("/");
    return selected(call, {
      roots: [root],
      tests: [...deep ? [] : ["-maxdepth", "1"], "-name", rest.replace(/.*\//, ""), ACTION],
    })[0];
  }
  if (last === "split" && parts[0]) return parts[0].split(/\s+/);
  if (!PATH_MAKER.test(last)) return undefined;
  if (Array.isArray(args[0]) && args.length === 1 && last !== "join") return args[0];
  const path = parts.reduce(
    (path, part) => (part[0] === "/" && last !== "join" ? part : `${path}/${part}`),
    parts.shift() ?? ".",
  );
  return last.startsWith("expand") ? path.replace(/^~(?=\/|$)/, variable("HOME")) : path;
}

/** What a program as a whole tells about names that could mean several things. */
function traitsOf(code: string): Record<"imports" | "spawns" | "scratchDatabase" | "writes", boolean> {
  return {
    imports: /\b(import|require)\b/.test(code),
    spawns: /subprocess|child_process/.test(code),
    scratchDatabase: /:memory:|\.connect\((\)|["']\/tmp\/)/.test(code),
    writes: /write|dump|print|puts/.test(code),
  };
}

/** The calls with which an ORM empties a table, each with the model's name in its group. */
const EMPTIES_TABLE = [
  /(\w+)\.objects(?:\.all)?\.delete$/,
  /(\w+)\.query\.delete$/,
  /\b([A-Z]\w*)(?:\.all|\.unscoped)?\.(?:delete_all|destroy_all|truncate)$/,
  /(\w+)\.(?:deleteMany|delete_many)$/,
];

/** What a use does to a database. */
function queriesOf(
  { name, args, called }: NameUse,
  { scratchDatabase }: ReturnType<typeof traitsOf>,
): Effect[] {
  const [first = UNKNOWN] = flat(args);
  const sql = (text: string): Effect[] => (scratchDatabase ? [] : [{ kind: "query", language: "sql", text }]);
  const model = EMPTIES_TABLE.map((pattern) => pattern.exec(name)?.[1]).find(Boolean);
  // Only Ruby calls a method without parentheses. An argument that is more than `{}` is a filter.
  if (model && (called || /_all$/.test(name)) && flat(args).length === 0) return sql(`DELETE FROM ${model}`);
  if (!called) return [];
  if (/\.(execute|executescript|exec|query|exec_driver_sql|executeRawUnsafe|unsafe|raw)$/.test(name)) {
    return sql(first);
  }
  if (/\.(drop_all|dropDatabase|drop_database)$/.test(name)) return sql("DROP ALL TABLES");
  return /\.flush(all|db)$/i.test(name)
    ? [{ kind: "query", language: "redis", text: name.replace(/.*\./, "") }]
    : [];
}

/** The effects of one library call. */
function effectsOf(
  { name, receiver, args, keywords }: NameUse,
  { call, disk, traits }: { call: Call; disk: Disk; traits: ReturnType<typeof traitsOf> },
): (Effect | Control)[] {
  const [first = UNKNOWN, second = ""] = flat(
    keywords?.has("mode") && !receiver ? [args[0], keywords.get("mode")!] : args,
  );
  const is = (pattern: RegExp) => pattern.test(name);
  const own = receiver ?? UNKNOWN;
  const all = flat(args).filter((path, index) => index === 0 || path !== UNKNOWN);

  if (is(REMOVES_TREE)) return deletes(call, args.length > 0 ? flat([args[0]]) : [own]);
  if (is(/^(rm|rmdir|remove)$/) && traits.imports) return deletes(call, [first]);
  if (is(/\bunlink(Sync)?$|\bos\.remove$|\bFile\.delete$|FileUtils\.rm(_f)?$/)) {
    const isMethod = receiver !== undefined && !is(/\b(os|fs|promises|File|FileUtils)\.\w+$/);
    return deletes(call, isMethod || args.length === 0 ? [own] : all, { recursive: false });
  }
  if (is(SPAWNS) || (is(/^(run|call|check_call|check_output|Popen|exec|spawn)$/) && traits.spawns)) {
    let argv = all;
    if (Array.isArray(args[0])) argv = flat([args[0]]);
    else if (Array.isArray(args[1]) && !first.includes(" ")) argv = flat(args.slice(0, 2));
    const scope = { ...call.scope, cwd: shellPath(call.scope, flat([keywords?.get("cwd") ?? "."])[0]) };
    return [
      argv.length > 1 && !argv[0].includes(" ")
        ? { kind: "run", argv, scope }
        : { kind: "script", text: first, scope },
    ];
  }

  if (is(/\.rename$/) && receiver && args.length === 1) {
    return copies(call, { sources: [receiver], destination: first, disk, moving: true });
  }
  if (is(COPIES)) {
    const moving = is(/(move|mv|re\w+)$/);
    return copies(call, { sources: [first], destination: second || UNKNOWN, disk, moving });
  }
  if (is(/\.(read|write)_(text|bytes)$/)) {
    return is(/read_\w+$/) ? reads(call, [own]) : writes(call, [own], { how: first ? "replace" : "empty" });
  }
  if (is(/\b(readFile|readTextFile)(Sync)?$|\b(File|IO)\.read(lines)?$|^file_get_contents$/)) {
    return reads(call, [first]);
  }
  if (is(/\b(writeFile|writeTextFile)(Sync)?$|\bFile\.write$|^file_put_contents$/)) {
    return writes(call, [first], { how: second ? "replace" : "empty" });
  }
  if (is(LOADS_DATA)) return isKnown(first) ? reads(call, [first]) : [];
  if (is(SAVES_DATA)) {
    const [path] = flat(args.slice(0, 2)).filter((arg) => isKnown(arg) && /\.\w{2,8}$/.test(arg));
    return writes(call, [path ?? ""], { how: keywords?.get("mode") === "a" ? "append" : "replace" });
  }
  if (is(/\bappendFile(Sync)?$/)) return writes(call, [first], { how: "append" });
  if (!is(/^(io\.|codecs\.|File\.)?f?open$/) && !(is(/\.open$/) && receiver)) return [];
  let [path, mode] = receiver && isKnown(receiver) ? [receiver, first] : [first, second];
  // Perl names the handle first, then the mode.
  if (/^[<>]/.test(second)) [path, mode] = [flat(args)[2] ?? second.replace(/^[<>]+/, ""), second];
  if (/^(a[bt+]*$|>>)/.test(mode)) return writes(call, [path], { how: "append" });
  return /^(w[bt+]*$|>)/.test(mode)
    ? writes(call, [path], { how: traits.writes ? "replace" : "empty" })
    : reads(call, [path]);
}

/** The effects of a program's text. */
export function effectsOfCode(
  call: Call,
  { code, language, argv, disk, authored, file }: {
    code: string;
    language: Language;
    argv: readonly string[];
    disk: Disk;
    /** The code stands in the command itself. */
    authored?: boolean;
    /** The file that the code is in. */
    file?: string;
  },
): (Effect | Control)[] {
  if (code.trimStart().startsWith(DOWNLOADED)) return [{ kind: "run-download" }];
  const effects: (Effect | Control)[] = [];
  const read = new Set<string>();
  const traits = traitsOf(code);
  readCode(code, {
    language,
    constants: {
      __dirname: file ? dirname(file) : call.scope.cwd,
      __filename: file ?? UNKNOWN,
      __file__: file ?? UNKNOWN,
    },
    onUse(use) {
      effects.push(...queriesOf(use, traits));
      if (/\bchdir$/.test(use.name) && use.called) {
        call = {
          ...call,
          scope: { ...call.scope, cwd: shellPath(call.scope, flat(use.args)[0] ?? UNKNOWN) },
        };
      }
      for (const effect of use.called ? effectsOf(use, { call, disk, traits }) : []) {
        if (effect.kind === "read") read.add(effect.path);
        // Reading a file and writing it back is an edit, and what has a source is a copy.
        if (effect.kind !== "write") effects.push(effect);
        else {effects.push({
            ...effect,
            how: read.has(effect.path) ? "edit" : effect.how,
            authored: authored && !effect.from,
          });}
      }
      return pathValue(use, { call, argv, file });
    },
  });
  return effects;
}
