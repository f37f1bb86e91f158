import { parse } from "@std/jsonc";
import type * as z from "zod/mini";
import { syntaxProblem } from "../system/json.ts";
import { isObject } from "../system/objects.ts";
import { reasonOf } from "../system/unavailable.ts";
import { mergeDuplicates } from "./duplicates.ts";
import { CONFIG, type Config } from "./schema.ts";

/** Something wrong in a config file. */
export interface ConfigMistake {
  /** Nothing in an "unparsable" file counts. After any other mistake, the rest of the file does. */
  readonly kind: "unparsable" | "unknown key" | "duplicate key" | "bad value";
  readonly message: string;
  /** The section and the key that it lies in, as far as there are any. */
  readonly path: readonly string[];
  /** The text of a file that does not parse, if it could be read at all. */
  readonly text?: string;
}

export interface Parsed {
  readonly config: Config;
  readonly problems: readonly ConfigMistake[];
}

/** Lists whose sound entries still count beside a bad one, because each of them protects something. */
const PROTECTIONS = ["protected", "custom", "rules"];

/** Reads a config file's text. A key with a mistake is left out, and the others still count. */
export function parseConfig(text: string): Parsed {
  let written: unknown;
  try {
    written = parse(text);
  } catch (error) {
    // @std/jsonc names no place, and takes a file of comments alone for a mistake.
    const message = syntaxProblem(text, { lenient: true }) ??
      (/^\s*[[{]/m.test(text) ? reasonOf(error) : undefined);
    return { config: {}, problems: message ? [{ kind: "unparsable", message, path: [], text }] : [] };
  }
  const { merged, duplicates } = mergeDuplicates(text);
  const data = duplicates.length > 0 ? merged : written;
  const issues = CONFIG.safeParse(data).error?.issues ?? [];
  const problems: ConfigMistake[] = [
    ...duplicates.map((path) => {
      return { kind: "duplicate key", message: `"${path.join(".")}" is written twice`, path } as const;
    }),
    ...issues.map(mistakeOf),
  ];
  if (!isObject(data)) return { config: {}, problems: [{ ...problems[0], kind: "unparsable", text }] };
  const sections = Object.entries(data).filter(([name, section]) =>
    Object.hasOwn(CONFIG.shape, name) && isObject(section)
  );
  const config = Object.fromEntries(
    sections.map(([name, section]) => [name, soundPart(name, section as object)]),
  );
  return { config, problems };
}

function mistakeOf(issue: z.core.$ZodIssue): ConfigMistake {
  const path = issue.path.map(String);
  // An unknown key inside a rule of someone's own leaves that rule in doubt.
  const isUnknownKey = issue.code === "unrecognized_keys" && path.length < 2;
  return { kind: isUnknownKey ? "unknown key" : "bad value", message: describe(issue), path };
}

/** The keys of a section that have no mistake, and the sound entries of its protections. */
function soundPart(name: string, section: object): object {
  const isSound = (key: string, value: unknown) => CONFIG.safeParse({ [name]: { [key]: value } }).success;
  const entries = Object.entries(section).map(([key, value]): [string, unknown] => {
    if (!PROTECTIONS.includes(key)) return [key, value];
    if (Array.isArray(value)) return [key, value.filter((entry) => isSound(key, [entry]))];
    if (!isObject(value)) return [key, value];
    return [
      key,
      Object.fromEntries(Object.entries(value).filter(([id, verdict]) => isSound(key, { [id]: verdict }))),
    ];
  });
  return Object.fromEntries(entries.filter(([key, value]) => isSound(key, value)));
}

function describe(issue: z.core.$ZodIssue): string {
  const keyOf = (path: readonly PropertyKey[]) => `"${path.join(".")}"`;
  if (issue.code === "unrecognized_keys") {
    const unknown = issue.keys.map((key) => keyOf([...issue.path, key])).join(", ");
    return `unknown key ${unknown}; expected one of: ${keysAt(issue.path).join(", ")}`;
  }
  let expected = issue.message;
  if (issue.code === "invalid_value") {
    expected = `one of ${issue.values.map((v) => `"${String(v)}"`).join(", ")}`;
  } else if (issue.code === "invalid_type" && expected === "Invalid input") {
    const type = issue.expected === "record" ? "object" : issue.expected;
    expected = type === "boolean"
      ? "a boolean (true or false)"
      : `${/^[ao]/.test(type) ? "an" : "a"} ${type}`;
  }
  return `${issue.path.length > 0 ? keyOf(issue.path) : "the file"}: expected ${expected}`;
}

function keysAt(path: readonly PropertyKey[]): string[] {
  type Node = { def: { innerType?: Node; element?: Node; shape?: Record<PropertyKey, Node> } };
  const inner = (node: Node) => (node.def.innerType ?? node).def;
  const found = path.reduce(
    (node: Node, key) => inner(node).element ?? inner(node).shape![key],
    CONFIG as Node,
  );
  return Object.keys(inner(found).shape ?? {}).filter((key) => key !== "$schema");
}
