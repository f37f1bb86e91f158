// Programs that delete, write, copy and move files.
import { basename } from "@std/path/posix";
import { hasWildcard, matchesOnDisk } from "../../shell/globs.ts";
import { isKnown, REMOTE } from "../../shell/markers.ts";
import { hostPath } from "../../shell/scope.ts";
import { temporaryFolders } from "../../system/folders.ts";
import { covered } from "../../system/glob.ts";
import { parentOf } from "../../system/paths.ts";
import type { Effect, Program, Programs } from "../effect.ts";
import { optionsOf } from "../../shell/options.ts";
import { copies, deletes, isAuthoredInput, prints, reads, replacing, writes } from "./build.ts";

const REMOTE_OPERAND = /^[^/]{2,}:/;

const copy: Program = (call, disk) => {
  const options = optionsOf(call.args, { valued: "t target-directory S suffix m mode o owner g group" });
  const [folder] = options.values("t target-directory");
  if (call.program === "install" && options.has("d")) return [];
  if (!folder && options.operands.length < 2) return [];
  return copies(call, {
    sources: folder ? options.operands : options.operands.slice(0, -1),
    destination: folder ? `${folder}/` : options.operands.at(-1)!,
    into: options.has("T") ? () => false : undefined,
    moving: call.program.endsWith("mv"),
    clobber: !options.has("n no-clobber i interactive b backup") || options.has("f force"),
    disk,
  });
};

const sync: Program = (call, disk) => {
  const valued = call.program === "scp"
    ? "i P F o J l c S"
    : "e rsh f filter exclude include exclude-from include-from files-from chmod chown link-dest";
  const options = optionsOf(call.args, { valued });
  const operands = options.operands.map((arg) =>
    arg.replace(REMOTE_OPERAND, `${REMOTE}/`).replace(/(?<=\ufdd3)\/\//, "/")
  );
  const sources = operands.slice(0, -1);
  const destination = operands.at(-1);
  if (!destination || (call.program === "rsync" && options.has("n list-only"))) return [];
  const into = (source: string) =>
    !/\/\.?$|^\.$/.test(source) &&
    (destination.endsWith("/") ||
      [source, destination].some((arg) => disk.kindOf(hostPath(call.scope, arg)) === "folder"));
  const mirrors = options.flags.some(({ name }) => /^del(ete(-\w+)?)?$/.test(name));
  // An `--include` takes back a part of what is excluded.
  const excluded = options.hasExactly("include delete-excluded") ? [] : options.values("exclude");
  const mirrored = sources.map((source) => `${destination}/${into(source) ? `${basename(source)}/` : ""}`);
  const copied = copies(call, {
    sources,
    destination,
    disk,
    into,
    moving: options.has("remove-source-files"),
    clobber: !options.hasExactly("ignore-existing b backup"),
  });
  const isSpared = (effect: Effect) =>
    effect.kind === "write" &&
    covered(effect.path, { globs: excluded, root: hostPath(call.scope, destination) });
  return [...mirrors ? deletes(call, mirrored) : [], ...copied.filter((effect) => !isSpared(effect))];
};

const permissions: Program = (call) => {
  const options = optionsOf(call.args.map((arg) => arg.replace(/^-(?=[rwx]+$)/, "a-")), { valued: "m x" });
  const paths = options.operands.slice(options.has("reference") || call.program === "setfacl" ? 0 : 1);
  return paths.map((arg) => ({
    kind: "permissions",
    path: hostPath(call.scope, arg),
    recursive: options.has("R recursive"),
  }));
};

let temporaries = 0;

const mktemp: Program = (call) => {
  const options = optionsOf(call.args, { valued: "p suffix" });
  const [template] = options.operands;
  const folder = options.values("p tmpdir")[0] ??
    (template && !options.has("t tmpdir") ? "." : call.scope.elsewhere ? "/tmp" : temporaryFolders()[0]);
  const name = `${template ?? "tmp"}.${Deno.pid}.${++temporaries}`;
  const word = name[0] === "/" ? name : `${folder}/${name}`;
  return [{ kind: "create", path: hostPath(call.scope, word), what: "folder" }, prints(word)];
};

export const FILE_PROGRAMS: Programs = {
  "rm grm srm unlink"(call) {
    const options = optionsOf(call.args);
    return deletes(call, options.operands, { recursive: options.has("r R recursive") });
  },
  "premove trash trash-put": (call) => deletes(call, optionsOf(call.args).operands),
  // These expand quoted globs themselves.
  "rimraf del-cli del"(call) {
    const { operands } = optionsOf(call.args, { valued: "cwd" });
    const matchesOf = (pattern: string) =>
      hasWildcard(pattern) && isKnown(pattern + call.scope.cwd) && !call.scope.elsewhere
        ? matchesOnDisk(pattern, { cwd: call.scope.cwd, hidden: false })
        : [pattern];
    const spared = operands.filter((pattern) => pattern[0] === "!").flatMap((pattern) =>
      matchesOf(pattern.slice(1)).map((path) => hostPath(call.scope, path))
    );
    return operands.filter((pattern) => pattern[0] !== "!").flatMap((pattern) => {
      const globbed = hasWildcard(pattern) ? { get: () => pattern } : call.globbed;
      return deletes(
        { ...call, globbed },
        matchesOf(pattern).filter((path) => !spared.includes(hostPath(call.scope, path))),
      );
    });
  },
  // Converters whose last operand, or `-o`, is a file that they replace unasked.
  "pandoc ffmpeg magick convert"(call) {
    const from = call.args.slice(0, -1).map((arg) => hostPath(call.scope, arg));
    if (call.program === "pandoc") {
      return writes(call, optionsOf(call.args, { valued: "o output" }).values("o output"), {
        how: "replace",
      });
    }
    const replaces = call.program === "ffmpeg"
      ? call.args.includes("-y")
      : call.args.length > 1 && call.args[0] !== "identify";
    return replaces ? writes(call, call.args.slice(-1), { how: "replace", from }) : [];
  },

  shred(call) {
    const options = optionsOf(call.args, { valued: "n iterations s size" });
    return writes(call, options.operands, { how: "empty" });
  },
  truncate(call) {
    const options = optionsOf(call.args, { valued: "s size r reference" });
    return writes(call, options.operands, {
      how: /^[+>]/.test(options.values("s size")[0] ?? "") ? "append" : "empty",
    });
  },
  "tee sponge"(call) {
    const { operands, has } = optionsOf(call.args);
    const replaces = call.program === "sponge" ? "edit" : replacing(call.stdin);
    const how = has("a append") ? "append" : replaces;
    return [
      ...writes(call, operands, { how, text: call.stdin, authored: isAuthoredInput(call) }),
      { kind: "print", text: call.stdin, typed: call.stdinIsTyped },
    ];
  },
  dd(call) {
    const named = (key: string) =>
      call.args.filter((arg) => arg.startsWith(`${key}=`)).map((arg) => arg.slice(key.length + 1));
    const replaces = named("if")[0]?.startsWith("/dev/") ? "empty" : "replace";
    const how = named("oflag").includes("append") ? "append" : replaces;
    return [...reads(call, named("if")), ...writes(call, named("of"), { how })];
  },
  touch: (call) =>
    writes(call, optionsOf(call.args, { valued: "r d t reference date" }).operands, {
      how: "append",
      text: "",
    }),
  mkdir: (call) =>
    optionsOf(call.args, { valued: "m mode" }).operands.map((arg): Effect => {
      return { kind: "create", path: hostPath(call.scope, arg), what: "folder" };
    }),
  mktemp,

  "cp mv gcp gmv install": copy,
  "rsync scp": sync,
  ln(call, disk) {
    const options = optionsOf(call.args);
    const [source, destination = "."] = options.operands;
    if (!source) return [];
    const inFolder = disk.kindOf(hostPath(call.scope, destination)) === "folder" && !options.has("n T");
    const link = inFolder ? `${destination}/${basename(source)}` : destination;
    const path = hostPath(call.scope, link);
    const target = hostPath(
      options.has("s symbolic") && !options.has("r") ? { ...call.scope, cwd: parentOf(path) } : call.scope,
      source,
    );
    const replaced = options.has("f force") ? deletes(call, [link], { recursive: false }) : [];
    return [...replaced, { kind: "link", path, target }];
  },

  "chmod chown chgrp chattr setfacl": permissions,
};
