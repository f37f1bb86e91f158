import { parse } from "@std/jsonc";
import type * as z from "zod/mini";
import { reasonOf } from "../system/unavailable.ts";
import { CONFIG, type Config } from "./schema.ts";

/** Something wrong in a config file. Without `section`, it may concern any hook. */
export interface ConfigMistake {
  readonly section?: string;
  readonly message: string;
}

export interface Parsed {
  readonly config: Config;
  readonly problems: readonly ConfigMistake[];
}

/** Reads a config file's text. A key with a mistake is left out, and the others still count. */
export async function parseConfig(text: string): Promise<Parsed> {
  let data: unknown;
  try {
    data = parse(text);
  } catch (error) {
    // @std/jsonc names no place.
    const { syntaxProblem } = await import("../system/json.ts");
    const message = syntaxProblem(text, { lenient: true });
    return {
      config: {},
      problems: message ? [{ message }] : /^\s*[[{]/m.test(text) ? [{ message: reasonOf(error) }] : [],
    };
  }
  const issues = CONFIG.safeParse(data).error?.issues ?? [];
  const problems = issues.map((issue) => ({ section: issue.path[0]?.toString(), message: describe(issue) }));
  const isSound = (name: string, key: string) =>
    !issues.some((issue) =>
      issue.path[0] === name &&
      ("keys" in issue && issue.path.length === 1 ? issue.keys.includes(key) : issue.path[1] === key)
    );
  const entriesOf = (value: unknown) =>
    Object.entries(typeof value === "object" && !Array.isArray(value) ? value ?? {} : {});
  const soundPart = (name: string, section: unknown) =>
    Object.fromEntries(entriesOf(section).filter(([key]) => isSound(name, key)));
  const sections = entriesOf(data).filter(([name]) => Object.hasOwn(CONFIG.shape, name))
    .map(([name, section]) => [name, soundPart(name, section)]);
  return { config: Object.fromEntries(sections), problems };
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
