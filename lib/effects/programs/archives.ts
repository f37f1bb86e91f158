// Programs that pack and unpack archives.
import { basename } from "@std/path/posix";
import { DOWNLOADED, isKnown, UNKNOWN } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath, shellPath } from "../../shell/scope.ts";
import { entriesOf, lstat, stat } from "../../system/files.ts";
import { glob } from "../../system/glob.ts";
import { absolute, contains, PLATFORM } from "../../system/paths.ts";
import { run } from "../../system/process.ts";
import type { Effect, Program, Programs, ScriptAccess } from "../effect.ts";
import { deletes, reads, writes } from "./build.ts";
import { overwritesAllIn } from "./find.ts";
import { contentOf, pipedFileIn } from "./text.ts";

const SECONDS_TO_LIST = 3;

interface Unpacking {
  /** Absent for stdin. */
  readonly archive?: string;
  readonly folder: string;
  readonly format: "tar" | "zip";
  /** Patterns for the members to take, and to leave. */
  readonly only?: readonly string[];
  readonly except?: readonly string[];
  /** How many leading folders each name loses. */
  readonly strip?: number;
}

/** The names in an archive, from the system's own lister; "unlisted" where that fails. */
async function membersOf(path: string, format: Unpacking["format"]): Promise<string[] | "unlisted"> {
  const argv = format === "zip" && PLATFORM !== "windows" ? ["unzip", "-Z1"] : ["tar", "-tf"];
  const result = await run([...argv, `./${basename(path)}`], {
    cwd: absolute(path, ".."),
    seconds: SECONDS_TO_LIST,
  })
    .catch(() => undefined);
  // tar writes a name with escapes if it cannot print it.
  return result?.code === 0 && !result.stdout.includes("\\")
    ? result.stdout.split(/\r?\n/).filter(Boolean)
    : "unlisted";
}

/** The files that unpacking an archive would replace. */
export function unpacks(
  call: Call,
  { scripts, ...unpacking }: Unpacking & { scripts: ScriptAccess },
): Effect[] {
  const { archive, folder, format, only = [], except = [], strip = 0 } = unpacking;
  const target = hostPath(call.scope, folder);
  if (!isKnown(target) || entriesOf(target).length === 0) return [];
  const path = archive === undefined ? pipedFileIn(call.stdin) ?? UNKNOWN : hostPath(call.scope, archive);
  if (archive === undefined && path === UNKNOWN && !call.stdin.includes(DOWNLOADED)) {
    return overwritesAllIn(call, folder);
  }
  // What has yet to be downloaded is taken to bring a folder of its own, unless that is stripped.
  if (!isKnown(path) || !stat(path)?.isFile) {
    return strip > 0 && only.length === 0 ? overwritesAllIn(call, folder) : [];
  }
  const members = scripts.loaded(`members of ${path}`, () => membersOf(path, format));
  if (members === "unlisted") return overwritesAllIn(call, folder);
  const matcherOf = (patterns: readonly string[]) => {
    const tests = patterns.map((pattern) => glob(pattern, { acrossFolders: true }));
    return (name: string) =>
      patterns.some((pattern) => contains(pattern, name)) ||
      tests.some((matches) => matches(name) || matches(basename(name)));
  };
  const isWanted = matcherOf(only);
  const isLeft = matcherOf(except);
  const files = (members ?? []).filter((name) =>
    !name.endsWith("/") && (only.length === 0 || isWanted(name)) && !isLeft(name)
  )
    .map((name) => (strip === Infinity ? basename(name) : name.split("/").slice(strip).join("/")))
    .filter(Boolean).map((name) => absolute(target, `./${name}`));
  return files.filter(lstat).map((path) => ({ kind: "write", path, how: "replace" }));
}

const tar: Program = (call, _, scripts) => {
  const [first = "", ...rest] = call.args;
  // In the old spelling, as in `tar xfC a.tar out`, the values follow all the letters.
  const letters = first[0] === "-"
    ? [first]
    : [...first].flatMap((letter) =>
      /[fCXT]/.test(letter) ? [`-${letter}`, rest.shift() ?? ""] : [`-${letter}`]
    );
  const options = optionsOf([...letters, ...rest], {
    valued: "f file C directory exclude X T I strip-components strip transform use-compress-program",
  });
  const folder = options.values("C directory")[0] ?? ".";
  if (options.hasExactly("x extract get")) {
    if (options.hasExactly("k keep-old-files skip-old-files O to-stdout backup one-top-level")) return [];
    return unpacks(call, {
      archive: options.values("f file").find((file) => file !== "-"),
      folder,
      format: "tar",
      only: options.operands,
      except: options.values("exclude"),
      strip: Number(options.values("strip-components strip")[0] ?? 0),
      scripts,
    });
  }
  if (!options.has("c create r append u update")) return [];
  const inside = { ...call, scope: { ...call.scope, cwd: shellPath(call.scope, folder) } };
  return [
    ...reads(inside, options.operands),
    ...writes(call, options.values("f file"), { how: options.has("c create") ? "replace" : "append" }),
    ...options.has("remove-files") ? deletes(inside, options.operands) : [],
  ];
};

/** The operands before `-x`, and the patterns after it. */
function splitAtExclusions(args: readonly string[], valued: string) {
  const at = args.findIndex((arg) => arg === "-x" || arg === "--exclude");
  const kept = optionsOf(at < 0 ? args : args.slice(0, at), { valued }).operands;
  return { kept, except: at < 0 ? [] : optionsOf(args.slice(at + 1), { valued }).operands };
}

export const ARCHIVE_PROGRAMS: Programs = {
  "tar bsdtar gtar": tar,
  zip(call) {
    const [archive = "", ...files] = splitAtExclusions(call.args, "P").kept;
    const moved = optionsOf(call.args).hasExactly("m move") ? deletes(call, files) : [];
    return [...reads(call, files), ...writes(call, [archive], { how: "append" }), ...moved];
  },
  unzip(call, _, scripts) {
    const options = optionsOf(call.args, { valued: "d P" });
    // Without -o it asks about each file, and takes the end of its input for a no.
    const overwrites = options.has("o") || call.stdin !== UNKNOWN;
    if (!overwrites || options.has("l t p c v z Z n")) return [];
    const { kept: [archive, ...only], except } = splitAtExclusions(call.args, "d P");
    const folder = options.values("d")[0] ?? ".";
    return unpacks(call, {
      archive,
      folder,
      format: "zip",
      only,
      except,
      strip: options.has("j") ? Infinity : 0,
      scripts,
    });
  },
  "7z 7za 7zz"(call, _, scripts) {
    const [verb, archive, ...names] = call.args.filter((arg) => arg[0] !== "-");
    if (!/^[xe]$/.test(verb)) return reads(call, names);
    if (!call.args.some((arg) => /^-(y|aoa)$/.test(arg))) return [];
    const folder = call.args.find((arg) => arg.startsWith("-o"))?.slice(2) ?? ".";
    return unpacks(call, {
      archive,
      folder,
      format: "zip",
      only: names,
      strip: verb === "e" ? Infinity : 0,
      scripts,
    });
  },
  "gunzip bunzip2 unxz unzstd gzip bzip2 xz zstd"(call, disk) {
    const options = optionsOf(call.args, { valued: "o S T" });
    const expands = call.program.includes("un") || options.hasExactly("d decompress");
    if (expands && options.hasExactly("c stdout")) {
      return [...reads(call, options.operands), contentOf(call, { files: options.operands, disk })];
    }
    const overwrites = expands && options.hasExactly("f force") && !options.hasExactly("t l");
    const plain = overwrites ? options.operands.map((file) => file.replace(/\.\w+$/, "")) : [];
    return [...reads(call, options.operands), ...writes(call, plain, { how: "replace" })];
  },
};
