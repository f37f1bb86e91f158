// The library calls in one-liners and scripts that change files or start commands.
import { dirname } from "@std/path/posix";
import { DOWNLOADED, isKnown, UNKNOWN } from "../../shell/markers.ts";
import { type Call, shellPath } from "../../shell/scope.ts";
import type { Control, Disk, Effect } from "../effect.ts";
import { type Language, type NameUse, readCode, textsOf } from "../inline_code.ts";
import { copies, deletes, reads, writes } from "./build.ts";
import { pathValue } from "./library_paths.ts";
import { queriesOf, usesScratchDatabase } from "./library_queries.ts";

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

/** What a program as a whole tells about names that could mean several things. */
function traitsOf(code: string): Record<"imports" | "spawns" | "writes", boolean> {
  return {
    imports: /\b(import|require)\b/.test(code),
    spawns: /subprocess|child_process/.test(code),
    writes: /write|dump|print|puts/.test(code),
  };
}

/** The effects of one library call. */
function effectsOf(
  { name, receiver, args, keywords }: NameUse,
  { call, disk, traits }: { call: Call; disk: Disk; traits: ReturnType<typeof traitsOf> },
): (Effect | Control)[] {
  const [first = UNKNOWN, second = ""] = textsOf(
    keywords?.has("mode") && name.endsWith("open") && !receiver ? [args[0], keywords.get("mode")!] : args,
  );
  const is = (pattern: RegExp) => pattern.test(name);
  const own = receiver ?? UNKNOWN;
  const all = textsOf(args).filter((path, index) => index === 0 || path !== UNKNOWN);

  if (is(REMOVES_TREE)) return deletes(call, args.length > 0 ? textsOf([args[0]]) : [own]);
  if (is(/^(rm|rmdir|remove)$/) && traits.imports) return deletes(call, [first]);
  if (is(/\bunlink(Sync)?$|\bos\.remove$|\bFile\.delete$|FileUtils\.rm(_f)?$/)) {
    const isMethod = receiver !== undefined && !is(/\b(os|fs|promises|File|FileUtils)\.\w+$/);
    return deletes(call, isMethod || args.length === 0 ? [own] : all, { recursive: false });
  }
  if (is(SPAWNS) || (is(/^(run|call|check_call|check_output|Popen|exec|spawn)$/) && traits.spawns)) {
    let argv = all;
    if (Array.isArray(args[0])) argv = textsOf([args[0]]);
    else if (Array.isArray(args[1]) && !first.includes(" ")) argv = textsOf(args.slice(0, 2));
    const scope = { ...call.scope, cwd: shellPath(call.scope, textsOf([keywords?.get("cwd") ?? "."])[0]) };
    return [
      argv.length > 1 && !argv[0].includes(" ")
        ? { kind: "run", argv, scope }
        : { kind: "script", text: first, scope },
    ];
  }

  if (is(/\.extractall$|\bunpack_archive$/)) {
    const [archive, folder = "."] = is(/extractall$/) ? [own, ...textsOf([args[0] ?? "."])] : textsOf(args);
    const argv = archive.endsWith(".zip")
      ? ["unzip", "-o", archive, "-d", folder]
      : ["tar", "-xf", archive, "-C", folder];
    return [{ kind: "run", argv, scope: call.scope }];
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
    if (keywords?.get("flag") === "a" || keywords?.has("append")) {
      return writes(call, [first], { how: "append" });
    }
    return writes(call, [first], { how: second ? "replace" : "empty" });
  }
  if (is(/\bcreateWriteStream$/)) {
    return writes(call, [first], { how: keywords?.get("flags") === "a" ? "append" : "replace" });
  }
  if (is(LOADS_DATA)) return isKnown(first) ? reads(call, [first]) : [];
  if (is(SAVES_DATA)) {
    const [path] = textsOf(args.slice(0, 2)).filter((arg) => isKnown(arg) && /\.\w{2,8}$/.test(arg));
    return writes(call, [path ?? ""], { how: keywords?.get("mode") === "a" ? "append" : "replace" });
  }
  if (is(/\bappendFile(Sync)?$/)) return writes(call, [first], { how: "append" });
  if (!is(/^(io\.|codecs\.|File\.)?f?open$/) && !(is(/\.open$/) && receiver)) return [];
  let [path, mode] = receiver && isKnown(receiver) ? [receiver, first] : [first, second];
  // Perl names the handle first, then the mode.
  if (/^[<>]/.test(second)) [path, mode] = [textsOf(args)[2] ?? second.replace(/^[<>]+/, ""), second];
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
  const isScratch = usesScratchDatabase(code);
  readCode(code, {
    language,
    constants: {
      __dirname: file ? dirname(file) : call.scope.cwd,
      __filename: file ?? UNKNOWN,
      __file__: file ?? UNKNOWN,
    },
    onUse(use) {
      if (!isScratch) effects.push(...queriesOf(use));
      if (/\bchdir$/.test(use.name) && use.called) {
        call = {
          ...call,
          scope: { ...call.scope, cwd: shellPath(call.scope, textsOf(use.args)[0] ?? UNKNOWN) },
        };
      }
      for (const effect of use.called ? effectsOf(use, { call, disk, traits }) : []) {
        if (effect.kind === "read") read.add(effect.path);
        if (effect.kind === "write") {
          // Reading a file and writing it back is an edit, and what has a source is a copy.
          const how = read.has(effect.path) ? "edit" : effect.how;
          effects.push({ ...effect, how, authored: authored && !effect.from });
        } else effects.push(effect);
      }
      return pathValue(use, { call, argv, file });
    },
  });
  return effects;
}
