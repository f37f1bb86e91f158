// PowerShell and cmd, and their own commands.
import { DOWNLOADED } from "../../shell/markers.ts";
import { asBash, cmdAsBash } from "../../shell/powershell.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import type { Program, Programs } from "../effect.ts";
import { ACTION } from "../selection.ts";
import { contentMark, copies, deletes, isAuthoredInput, prints, reads, replacing, writes } from "./build.ts";
import { selected } from "./find.ts";
import { contentOf } from "./text.ts";

const VALUED =
  "erroraction ea filter include exclude encoding value itemtype destination totalcount tail first pattern outfile uri depth";

/** Parameters are matched by any prefix, in any case. `-Path` is as good as none. */
function parametersOf({ args, stdin }: Call) {
  const named = new Map<string, string>();
  const paths: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const [, flag, attached] = /^(?:-([a-z]+)|\/+[sqfap]$)(?::(.*))?/i.exec(args[index]) ?? [];
    const name = flag?.toLowerCase() ??
      (/^\/+[sqfap]$/i.test(args[index]) ? (/s/i.test(args[index]) ? "recurse" : "force") : "");
    const valued = name.length > 2 || name === "ea"
      ? VALUED.split(" ").find((full) => full.startsWith(name) && name !== "file")
      : "";
    if (!name) paths.push(args[index]);
    else named.set(valued || name.replace(/^(rf|fr)$/, "r"), attached ?? (valued ? args[++index] : "true"));
  }
  const has = (full: string) =>
    [...named].some(([name, value]) => full.startsWith(name) && value !== "false");
  return {
    paths,
    piped: (paths.length > 0 ? paths.join("\n") : stdin).split("\n").filter(Boolean),
    named,
    has,
  };
}

/** The word for the items below `roots` that `-Filter`, `-Include`, `-Exclude` and `-Recurse` select. */
function items(call: Call, roots: readonly string[]): string[] {
  const { named, has } = parametersOf(call);
  const name = named.get("filter") ?? named.get("include");
  const tests = [
    "-mindepth",
    "1",
    ...has("recurse") ? [] : ["-maxdepth", "1"],
    ...name ? ["-iname", name] : [],
  ];
  return selected(call, {
    roots,
    tests: [...tests, ...named.has("exclude") ? ["!", "-iname", named.get("exclude")!] : [], ACTION],
  });
}

const write: Program = (call) => {
  const { paths: [path = "", value], named, has } = parametersOf(call);
  const text = named.get("value") ?? value ?? call.stdin;
  // `(Get-Content file) -replace … | Set-Content file` is an edit.
  if (text.includes(contentMark(hostPath(call.scope, path)).trimEnd())) {
    return writes(call, [path], { how: "edit", authored: true });
  }
  const appends = call.program === "add-content" || has("append");
  const replaces = call.program === "clear-content" ? "empty" : replacing(text);
  const authored = isAuthoredInput(text === call.stdin ? call : { ...call, stdin: text, stdinIsTyped: true });
  return writes(call, [path], { how: appends ? "append" : replaces, text, authored });
};

/** Whether an argument is a switch of a Windows program, such as `/MIR` or `/R:3`. Git Bash doubles the slash. */
function isSwitch(arg: string): boolean {
  return /^\/+[a-z]{1,8}[+-]?(:.*)?$/i.test(arg) && arg !== "/tmp";
}

const robocopy: Program = (call, disk) => {
  const [source, destination, ...rest] = call.args;
  const has = (names: string) => rest.some((arg) => new RegExp(`^(/+|-)(${names})$`, "i").test(arg));
  if (!destination || has("l|quit")) return [];
  // File names come before the first switch. Those after one are what it leaves out.
  const firstSwitch = rest.findIndex(isSwitch);
  const names = rest.slice(0, firstSwitch < 0 ? undefined : firstSwitch).filter((name) => !/[*?]/.test(name));
  const sources = names.length > 0 ? names.map((name) => `${source}/${name}`) : [source];
  return [
    ...has("mir|purge") && names.length === 0 ? deletes(call, [`${destination}/`]) : [],
    ...copies(call, { sources, destination, disk, into: () => names.length > 0, moving: has("move?") }),
  ];
};

export const CMDLET_PROGRAMS: Programs = {
  "powershell pwsh"({ args, stdin }) {
    const at = args.findIndex((arg) => /^-c(o(m(m(a(nd?)?)?)?)?)?$/i.test(arg));
    const text = at >= 0 ? args.slice(at + 1).join(" ") : args.findLast((arg) => arg.includes(" ")) ?? stdin;
    return [{ kind: "script", ...asBash(text) }];
  },
  cmd({ args }) {
    const rest = args.slice(args.findIndex((arg) => /^\/+[ck]$/i.test(arg)) + 1);
    const text = rest.length === 1
      ? rest[0]
      : rest.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ");
    return [{ kind: "script", ...cmdAsBash(text) }];
  },

  "remove-item"(call) {
    const { piped, named, has } = parametersOf(call);
    // cmd's `del /s *.py` looks in every folder below.
    const wildcard = call.args.some((arg) => /^\/+s$/i.test(arg)) &&
      /\*[^/]*$/.exec(call.globbed?.get(piped[0]) ?? "");
    if (wildcard && !wildcard.input.includes("/")) {
      return deletes(
        call,
        selected(call, { roots: [], tests: ["-type", "f", "-iname", wildcard.input, ACTION] }),
      );
    }
    const filtered = named.has("filter") || named.has("include");
    return deletes(call, filtered ? items(call, piped) : piped, { recursive: has("recurse") });
  },
  "get-childitem"(call, disk) {
    const { paths } = parametersOf(call);
    const isFolder = (path: string) =>
      disk.kindOf(hostPath(call.scope, path)) === "folder" && !call.globbed?.get(path);
    const folders = paths.filter(isFolder);
    return [
      prints(
        ...paths.filter((path) => !isFolder(path)),
        ...folders.length > 0 || paths.length === 0 ? items(call, folders) : [],
      ),
    ];
  },
  "where-object select-object sort-object": ({ stdin }) => [{ kind: "print", text: stdin }],
  "get-content select-string"(call, disk) {
    const files = parametersOf(call).paths;
    return [...reads(call, files), contentOf(call, { files, disk })];
  },
  "set-content add-content clear-content out-file": write,
  "copy-item move-item"(call, disk) {
    const { paths, named } = parametersOf(call);
    const destination = named.get("destination") ?? paths.pop() ?? ".";
    return copies(call, { sources: paths, destination, disk, moving: call.program === "move-item" });
  },
  robocopy,
  xcopy(call, disk) {
    const [source, destination = "."] = call.args.filter((arg) => !isSwitch(arg));
    const isFolder = disk.kindOf(hostPath(call.scope, source ?? "")) === "folder";
    const into = isFolder ? () => false : undefined;
    return call.args.some((arg) => /^\/+l$/i.test(arg))
      ? []
      : copies(call, { sources: [source], destination, disk, into });
  },
  "join-path": (call) => [prints(parametersOf(call).paths.join("/"))],
  "resolve-path get-item": (call) => [prints(...parametersOf(call).paths)],
  "invoke-expression": ({ args, stdin }) => [{ kind: "script", ...asBash(args.at(-1) ?? stdin) }],
  "invoke-webrequest": () => [prints(DOWNLOADED)],
};
