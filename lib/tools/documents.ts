// Other programs' config files as data. A missing file is undefined, and one that does not parse throws.
import { basename } from "@std/path/posix";
import { memoized } from "../system/memoized.ts";
import { isObject } from "../system/objects.ts";
import { reasonOf, Unavailable } from "../system/unavailable.ts";
import { configText } from "./locate.ts";

/** The error for a config file whose settings cannot be known. */
export function unreadableConfig(path: string, error: unknown): Unavailable {
  return new Unavailable(`${basename(path)} cannot be read: ${reasonOf(error)}`, "setup");
}

function reader(parse: (text: string) => Promise<unknown>): (path: string) => Promise<unknown> {
  return memoized(async (path: string) => {
    const text = configText(path);
    if (text.trim() === "") return undefined;
    return await parse(text).catch((error) => {
      throw unreadableConfig(path, error);
    });
  });
}

export const tomlFile = reader(async (text) => (await import("smol-toml")).parse(text));

export const jsoncFile = reader(async (text) => (await import("@std/jsonc")).parse(text));

/** As in Python's parser, which pre-commit uses, a key may come twice and `<<` merges. */
export const yamlFile = reader(async (text) =>
  (await import("yaml")).parse(text, { uniqueKeys: false, merge: true, strict: false, logLevel: "error" })
);

/** The sections of a file such as setup.cfg or tox.ini. An indented line continues the value above it. */
export const iniFile = memoized((path: string): Record<string, Record<string, string>> => {
  const sections: Record<string, Record<string, string>> = {};
  let section: Record<string, string> = {};
  let key: string | undefined;
  for (const line of configText(path).split(/\r?\n/)) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const header = /^\[(.+)\]/.exec(line);
    const entry = /^(\S[^=:]*?)\s*[=:]\s*(.*)/.exec(line);
    if (header) {
      section = sections[header[1]] = {};
      key = undefined;
    } else if (entry) {
      key = entry[1];
      section[key] = entry[2];
    } else if (key) section[key] += `\n${line.trim()}`;
  }
  return sections;
});

/** What a document holds under a path of keys. */
export function valueAt(document: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), document);
}

/** The items of a list; none for anything else. */
export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The keys and values of a table; none for anything else. */
export function pairsOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

/** A text, or the texts of a list. */
export function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** A tool's table in a folder's pyproject.toml. A file that does not mention the tool is not parsed. */
export async function pyprojectTable(folder: string, name: string): Promise<unknown> {
  const path = `${folder}/pyproject.toml`;
  return configText(path).includes(name) ? valueAt(await tomlFile(path), "tool", name) : undefined;
}
