// The library calls in one-liners and scripts that make paths.
import { dirname } from "@std/path/posix";
import { isKnown, UNKNOWN } from "../../shell/markers.ts";
import { type Call, valuesOf } from "../../shell/scope.ts";
import { temporaryFolders } from "../../system/folders.ts";
import { absolute } from "../../system/paths.ts";
import { forEachItem, type NameUse, textsOf, type Value } from "../inline_code.ts";
import { ACTION } from "../selection.ts";
import { selected } from "./find.ts";

const PATH_MAKER =
  /^(Path|Pathname|join|joinpath|resolve|absolute|abspath|realpath|expanduser|expand_path|str|text|list|sorted)$/;

/** The value of a use that makes a path. */
export function pathValue(
  { name, receiver, args, called }: NameUse,
  { call, argv, file }: { call: Call; argv: readonly string[]; file?: string },
): Value | undefined {
  const given = receiver !== undefined && !/\b(os|path|File|Dir)\.\w+$/.test(name)
    ? [receiver, ...args]
    : args;
  const parts = textsOf(given);
  const variable = (name: string) => valuesOf(call.scope, name)[0] ?? "";
  const last = name.replace(/.*\./, "");
  if (/^(home|homedir)$/.test(last)) return variable("HOME");
  if (/^(cwd|getcwd|pwd)$/.test(last)) return call.scope.cwd;
  if (file && name.startsWith("import.meta.")) {
    if (/^dir(name)?$/.test(last)) return dirname(file);
    if (/^(url|filename|path)$/.test(last)) return file;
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
    return variable(textsOf(args)[0]) || args[1];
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
  if (/\b(ZipFile|tarfile\.open)$/.test(name)) return parts[0];
  if (last === "split" && parts[0]) return parts[0].split(/\s+/);
  if (!PATH_MAKER.test(last)) return undefined;
  if (Array.isArray(args[0]) && args.length === 1 && last !== "join") return args[0];
  // In `" ".join(words)` the list is no loop's variable.
  const isOfText = last === "join" && given !== args && args.length === 1;
  return forEachItem(isOfText ? parts : given, ([first = ".", ...rest]) => {
    const path = rest.reduce(
      (path, part) => (path === "" || (part[0] === "/" && last !== "join") ? part : `${path}/${part}`),
      first,
    );
    return last.startsWith("expand") ? path.replace(/^~(?=\/|$)/, variable("HOME")) : path;
  });
}
