// Puts Tenter's entries into a settings file's text, and takes them out again.
import { type JsonPath, nodeAt, withAdded, withRemoved } from "../system/json_splice.ts";
import { isObject } from "../system/objects.ts";
import type { HookSettings } from "./entries.ts";
import { ownHandlers } from "./own_handlers.ts";
import { type FoundHandler, handlersIn, parseSettings, type SettingsFile } from "./settings.ts";

/** The objects and lists under `hooks` that are empty, and so are the person's to keep. */
export function emptyContainers({ data: { hooks } }: SettingsFile): string[] {
  if (!isObject(hooks)) return [];
  if (Object.keys(hooks).length === 0) return ["hooks"];
  const empty = Object.entries(hooks).filter(([, groups]) => Array.isArray(groups) && groups.length === 0);
  return empty.map(([event]) => `hooks.${event}`);
}

/** The file's text without Tenter's handlers, and without the containers that held only them, `kept` aside. */
export function unregistered(file: SettingsFile, kept: readonly string[]): string {
  let text = file.text ?? "";
  const isLeftEmpty = (path: JsonPath) =>
    nodeAt(text, path)!.children!.length === 0 && !kept.includes(path.join("."));
  for (const { at } of ownHandlers(file).reverse()) {
    const [hooks, event, group] = at;
    text = withRemoved(text, at);
    if (!isLeftEmpty([hooks, event, group, "hooks"])) continue;
    text = withRemoved(text, [hooks, event, group]);
    for (const path of [[hooks, event], [hooks]]) if (isLeftEmpty(path)) text = withRemoved(text, path);
  }
  return text;
}

/** The file's text with `entries` as Tenter's only handlers. A file with no content starts as `newFile`. */
export function registered(
  file: SettingsFile,
  { entries, kept, newFile = "{}\n" }: { entries: HookSettings; kept: readonly string[]; newFile?: string },
): string {
  const wanted = handlersIn({ path: file.path, data: { hooks: entries } });
  if (file.text && areSame(ownHandlers(file), wanted)) return file.text;

  let text = unregistered(file, kept);
  if (text.trim() === "") text = newFile;
  const addUnlessThere = (path: string[], type: "object" | "array") => {
    const node = nodeAt(text, path);
    if (node && node.type !== type) {
      throw new Error(`${file.path} was left untouched: "${path.join(".")}" is not an ${type}`);
    }
    const value = type === "array" ? [] : {};
    if (!node) text = withAdded(text, { path: path.slice(0, -1), key: path.at(-1), value });
  };
  for (const [event, groups] of Object.entries(entries)) {
    addUnlessThere(["hooks"], "object");
    addUnlessThere(["hooks", event], "array");
    for (const value of groups) text = withAdded(text, { path: ["hooks", event], value });
  }
  // With a key written twice, the agent reads the last and the edit above went to the first.
  const result = { path: file.path, data: parseSettings(text) as SettingsFile["data"] };
  if (!areSame(ownHandlers(result), wanted)) {
    throw new Error(`${file.path} was left untouched: it has a key under "hooks" twice`);
  }
  return text;
}

function areSame(some: readonly FoundHandler[], others: readonly FoundHandler[]): boolean {
  const summary = (handlers: readonly FoundHandler[]) =>
    handlers.map(({ event, matcher, entry }) => JSON.stringify([event, matcher, entry])).sort().join();
  return summary(some) === summary(others);
}
