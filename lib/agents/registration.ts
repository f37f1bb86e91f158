// Puts Tenter's entries into a settings file's text, and takes them out again.
import { isObject } from "../system/objects.ts";
import { words } from "../system/text.ts";
import type { HookSettings } from "./claude/entries.ts";
import { handlersIn, type Registered, type SettingsFile } from "./settings.ts";
import { type JsonPath, nodeAt, withAdded, withRemoved } from "../system/json_splice.ts";

/** A handler that runs Tenter. */
export interface Own extends Registered {
  readonly program: string;
  readonly hooks: readonly string[];
}

/** Tenter's handlers in a settings file, in exec or shell form. A renamed binary is known by a run of hook names that only Tenter writes. */
export function ownHandlers(file: SettingsFile): Own[] {
  const all = handlersIn(file).flatMap((registered) => {
    const { command, args } = registered.handler;
    const [, ...parts] = /^(?:"([^"]+)"|'([^']+)'|(\S+))((?: +[a-z-]+)+) *$/.exec(`${command}`) ?? [];
    const [program, hooks] = Array.isArray(args)
      ? [`${command}`, args.map(String)]
      : [parts.find(Boolean), words(parts[3] ?? "")];
    return program && registered.at.length > 3 ? { ...registered, program, hooks } : [];
  });
  const isOurs = ({ program, hooks }: Own) =>
    /(^|[/\\])tenter([-_ ]v?\d[^/\\]*)?(\.exe)?$/i.test(program) || program === Deno.execPath() ||
    /^ruff-fix-report format( |$)|^stop-gate notify$/.test(hooks.join(" "));
  const programs = new Set(all.filter(isOurs).map(({ program }) => program));
  return all.filter(({ program }) => programs.has(program));
}

/** The objects and lists under `hooks` that are empty, and so are the person's to keep. */
export function emptyContainers({ data: { hooks } }: SettingsFile): string[] {
  if (!isObject(hooks)) return [];
  const events = Object.keys(hooks).filter((event) =>
    Array.isArray(hooks[event]) && hooks[event].length === 0
  );
  return Object.keys(hooks).length === 0 ? ["hooks"] : events.map((event) => `hooks.${event}`);
}

/** The file's text without Tenter's handlers, and without the containers that held only them, `kept` aside. */
export function unregistered(file: SettingsFile, kept: readonly string[]): string {
  let text = file.text ?? "";
  for (const { at } of ownHandlers(file).reverse()) {
    text = withRemoved(text, at);
    const isEmpty = (path: JsonPath) =>
      nodeAt(text, path)!.children!.length === 0 && !kept.includes(path.join("."));
    if (!isEmpty(at.slice(0, 4))) continue;
    text = withRemoved(text, at.slice(0, 3));
    for (const path of [at.slice(0, 2), at.slice(0, 1)]) if (isEmpty(path)) text = withRemoved(text, path);
  }
  return text;
}

/** The file's text with `entries` as Tenter's only handlers. */
export function registered(
  file: SettingsFile,
  { entries, kept }: { entries: HookSettings; kept: readonly string[] },
): string {
  const summary = (handlers: Registered[]) =>
    handlers.map((r) => JSON.stringify([r.event, r.matcher, r.handler])).sort().join();
  const wanted = handlersIn({ path: file.path, data: { hooks: entries } });
  if (file.text && summary(ownHandlers(file)) === summary(wanted)) return file.text;

  let text = unregistered(file, kept);
  if (text.trim() === "") text = "{}\n";
  const ensure = (path: string[], type: "object" | "array") => {
    const node = nodeAt(text, path);
    if (!node) {
      text = withAdded(text, {
        path: path.slice(0, -1),
        key: path.at(-1),
        value: type === "array" ? [] : {},
      });
    } else if (node.type !== type) {
      throw new Error(`${file.path} was left untouched: "${path.join(".")}" is not an ${type}`);
    }
  };
  for (const [event, groups] of Object.entries(entries)) {
    ensure(["hooks"], "object");
    ensure(["hooks", event], "array");
    for (const value of groups) text = withAdded(text, { path: ["hooks", event], value });
  }
  // With a key written twice, the client reads the last and the edit above went to the first.
  const result = { path: file.path, data: JSON.parse(text.trim()) };
  if (summary(ownHandlers(result)) !== summary(wanted)) {
    throw new Error(`${file.path} was left untouched: it has a key under "hooks" twice`);
  }
  return text;
}
