// Programs that read files and print text. What they print is followed where a later command could act on it.
import { basename, dirname } from "@std/path/posix";
import { secretsMatching } from "../../secrets/files.ts";
import { isKnown, UNKNOWN } from "../../shell/markers.ts";
import { type Call, hostPath, shellPath, valuesOf } from "../../shell/scope.ts";
import { entriesOf, realPath } from "../../system/files.ts";
import { linesOf } from "../../system/text.ts";
import { attempt } from "../../system/unavailable.ts";
import type { Control, Disk, EffectOf, Program, Programs } from "../effect.ts";
import { type Options, optionsOf } from "../../shell/options.ts";
import {
  CONTENT_OF,
  contentMark,
  deletes,
  isAuthoredInput,
  prints,
  reads,
  replacing,
  writes,
} from "./build.ts";

/** The file whose content is all of a text. */
export function pipedFileIn(text: string): string | undefined {
  const isOneFile = text.startsWith(CONTENT_OF) && /^\S+\n?$/.test(text);
  return isOneFile ? attempt(() => decodeURIComponent(text.slice(CONTENT_OF.length).trimEnd())) : undefined;
}

/** Prints files, or stdin where there are none. */
export function contentOf(call: Call, { files, disk }: { files: readonly string[]; disk: Disk }): Control {
  const texts = files.map((file) => {
    const path = hostPath(call.scope, file);
    if (file === "-" || path === "/dev/null") return file === "-" ? call.stdin : "";
    return disk.written(path) ?? contentMark(path);
  });
  if (files.length > 0) return { kind: "print", text: texts.join("") };
  return { kind: "print", text: call.stdin, typed: call.stdinIsTyped && call.program === "cat" };
}

/** The files that calls were given, to tell whether one of them is also where their output goes. */
function inputsOf(calls: readonly Call[]): string[] {
  const readers = calls.filter(({ program }) => !/^(echo|printf|git|ls|>>?)$/.test(program));
  return readers.flatMap(({ args, scope }) =>
    args.filter((arg) => !arg.includes("\n")).map((arg) => hostPath(scope, arg))
  );
}

const redirect: Program = (call) => {
  if (/^\/dev\/(null|std\w+|tty)$/.test(call.args[0])) return [];
  const during = inputsOf(call.writers!.during);
  const before = inputsOf(call.writers!.before);
  const path = hostPath(call.scope, call.args[0]);
  let how: EffectOf<"write">["how"] = replacing(call.stdin);
  if (call.program === ">>") how = "append";
  else if (during.includes(path)) how = "empty";
  else if (how === "replace" && before.includes(path)) how = "edit";
  return writes(call, call.args, {
    how,
    text: call.stdin,
    from: [...during, ...before],
    authored: isAuthoredInput(call),
  });
};

function unescaped(text: string): string {
  return text.replace(
    /\\([nt0\\])/g,
    (_, letter) => ({ n: "\n", t: "\t", 0: "\n" })[letter as string] ?? "\\",
  );
}

const printf: Program = (call) => {
  const { args } = call;
  if (args[0] === "-v") return [prints()];
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  let text = "";
  let next = 0;
  const fill = (directive: string) => (directive === "%%" ? "%" : values[next++] ?? "");
  do text += unescaped(format).replace(/%[-+ #\d.]*[a-z%]/g, fill); while (next > 0 && next < values.length);
  return [{ kind: "print", text, typed: true }];
};

/** The arguments of a program whose first operand is its script or pattern, unless one of the flags in `scripts` gives that. */
function filterOptions(
  { args }: Pick<Call, "args">,
  { scripts, valued }: { scripts: string; valued: string },
): { options: Options; files: readonly string[] } {
  // BSD sed takes an empty backup suffix as an argument of its own.
  const words = args.filter((arg, index) => arg || args[index - 1] !== "-i");
  const options = optionsOf(words, { valued: `${scripts} ${valued}` });
  return { options, files: options.operands.slice(options.values(scripts).length > 0 ? 0 : 1) };
}

/** A longer line is taken to pass a filter, since someone else's pattern may take very long on it. */
const MAX_SEARCHED_LINE = 200;

const grep: Program = (call) => {
  const isGrep = call.program.endsWith("grep");
  const valued = "A B C m d g t glob type include exclude exclude-dir max-count max-depth context";
  const { options, files } = filterOptions(call, {
    scripts: "e regexp f file",
    valued: isGrep ? valued : `${valued} T color`,
  });
  const onlyNames = options.hasExactly(`q quiet c count l files files-with-matches ${isGrep ? "L" : ""}`);
  if (onlyNames) return [];
  const wanted = options.values("g glob include").flatMap(secretsMatching);
  if (files.length > 0 || wanted.length > 0) return reads(call, [...files, ...wanted]);
  const [source = ""] = [...options.values("e regexp"), ...options.operands];
  const pattern = options.hasExactly("o F w x f file")
    ? undefined
    : attempt(() => new RegExp(source.replaceAll("\\|", "|"), options.has("i") ? "i" : ""));
  const stays = (line: string) =>
    !pattern || !isKnown(line) || line.length > MAX_SEARCHED_LINE || pattern.test(line) !== options.has("v");
  return options.has("o")
    ? []
    : [{ kind: "print", text: linesOf(call.stdin).filter((line) => stays(line.trimEnd())).join("") }];
};

/** How a script of sed or awk names a file that it reads or writes by itself. */
const NAMED_FILES = {
  sed: { read: /(?:^|[;\d$/]) *[rR] +(\S*[\w])$/gm, written: /(?:^|[;\d$/])g? *w +(?!\/dev\/)(\S*\w)$/gm },
  awk: {
    read: /\bgetline\b[^;<}]*<\s*"([^"]+)"/g,
    written: /\bprintf?\b[^;}>]*> *"(?!\/dev\/)([^"]+)"(?!\s*[\w$])/g,
  },
};

const editor: Program = (call) => {
  const isSed = call.program.endsWith("sed");
  const { options, files } = filterOptions(call, {
    scripts: "e expression f file",
    valued: isSed ? "l" : "F v i",
  });
  const inPlace = isSed ? options.has("i I in-place") : options.values("i").includes("inplace");
  const scripts = [
    ...options.values("e expression"),
    ...options.operands.slice(0, options.operands.length - files.length),
  ];
  const namedBy = (pattern: RegExp) => [...scripts.join("\n").matchAll(pattern)].map(([, file]) => file);
  const { read, written } = NAMED_FILES[isSed ? "sed" : "awk"];
  return [
    ...reads(call, namedBy(read)),
    ...writes(call, namedBy(written), { how: "replace" }),
    ...inPlace ? writes(call, files, { how: "edit", authored: true }) : reads(call, files),
  ];
};

const ls: Program = (call, disk) => {
  const options = optionsOf(call.args);
  if (options.has("l R")) return [];
  const [folder = ".", ...others] = options.operands;
  if (others.length > 0 || options.has("d") || disk.kindOf(hostPath(call.scope, folder)) === "file") {
    return [prints(...options.operands)];
  }
  if (!isKnown(hostPath(call.scope, folder)) || call.scope.elsewhere) return [];
  const names = entriesOf(hostPath(call.scope, folder)).map(({ name }) => name);
  return [prints(names.filter((name) => name[0] !== "." || options.has("a A")).join("\n"))];
};

/** A program that prints something made from its first operand. */
function ofOperand(make: (word: string, call: Call) => string): Program {
  return (call) => {
    const [word] = optionsOf(call.args).operands;
    return word && isKnown(word) ? [prints(make(word, call))] : [];
  };
}

export const TEXT_PROGRAMS: Programs = {
  "<": (call, disk) => {
    const [file, reader] = call.args;
    return [
      .../^(wc|(sha|md)\w+sum)\b/.test(reader) ? [] : reads(call, [file]),
      contentOf(call, { files: [file], disk }),
    ];
  },
  "> >>": redirect,
  "cat zcat"(call, disk) {
    const files = optionsOf(call.args).operands;
    return [...reads(call, files), contentOf(call, { files, disk })];
  },
  "head tail sort uniq tac"(call, disk) {
    const valued = { sort: "k t o output", uniq: "f s w skip-fields skip-chars check-chars" }[call.program] ??
      "n c lines bytes";
    const { operands, values } = optionsOf(call.args, { valued });
    // The second operand of uniq is its output.
    const files = call.program === "uniq" ? operands.slice(0, 1) : operands;
    const saved = writes(call, [...values("o output"), ...operands.slice(files.length)], {
      how: "replace",
      from: files.map((file) => hostPath(call.scope, file)),
    });
    return [...reads(call, files), ...saved, contentOf(call, { files, disk })];
  },
  [
    `less more most bat batcat nl rev cut paste column fold fmt expand pr strings xxd od hexdump base64 base32 diff sdiff
    colordiff cmp comm join iconv vi vim nvim view nano emacs pbcopy xclip xsel age gpg json.tool`
  ]: (call) => reads(call, optionsOf(call.args).operands),

  "grep egrep fgrep zgrep rg ag ack": grep,
  "sed gsed awk gawk mawk": editor,
  "jq yq"(call) {
    // `--arg` and its kin take two values, and yq may start with a subcommand.
    const args = call.args.filter((arg, index, all) =>
      !/^--arg(json)?$/.test(all[index - 2]) && !(index === 0 && /^(e|eval)$/.test(arg))
    );
    const { options, files } = filterOptions({ args }, {
      scripts: "f from-file",
      valued: "arg argjson indent o",
    });
    return options.has("i inplace")
      ? writes(call, files, { how: "edit", authored: true })
      : reads(call, files);
  },

  // pytest empties this folder before it starts.
  pytest: (call) => deletes(call, optionsOf(call.args, { valued: "basetemp" }).values("basetemp")),

  echo(call) {
    const { args } = call;
    const text = args.slice(/^-[neE]+$/.test(args[0]) ? 1 : 0).join(" ");
    const line = /^-\w*e/.test(args[0]) ? unescaped(text) : text;
    return [{ kind: "print", text: `${line}\n`, typed: true }];
  },
  printf,
  ": true false cd pushd popd test [ set unset export local declare sleep": () => [prints()],
  pwd: ({ scope }) => [prints(scope.cwd)],
  whoami: ({ scope }) => [prints(...valuesOf(scope, "USER"))],
  ls,
  dirname: ofOperand(dirname),
  basename: ofOperand((word, { args }) => (args.length > 1 ? UNKNOWN : basename(word))),
  "realpath readlink": ofOperand((word, { scope }) => {
    return scope.elsewhere ? shellPath(scope, word) : realPath(shellPath(scope, word));
  }),
  which: ofOperand((word) => `/usr/bin/${word}`),
};
