// A JSON parser keeps the last of two equal keys, which would drop whatever the first one protects.
import { type Node, parseTree } from "jsonc-parser";
import { isObject } from "../system/objects.ts";

const VERDICTS: readonly unknown[] = ["off", "ask", "deny"];

/** The value of JSON text with both halves of each duplicate key, and the paths of those keys. */
export function mergeDuplicates(text: string): { merged: unknown; duplicates: string[][] } {
  const duplicates: string[][] = [];

  function valueOf(node: Node, path: readonly string[]): unknown {
    if (node.type === "array") {
      return node.children!.map((child, index) => valueOf(child, [...path, `${index}`]));
    }
    if (node.type !== "object") return node.value;
    const values = new Map<string, unknown>();
    for (const { children } of node.children!) {
      const [{ value: key }, child] = children!;
      const value = valueOf(child, [...path, key]);
      if (values.has(key)) duplicates.push([...path, key]);
      values.set(key, merge(key, [values.get(key), value]));
    }
    return Object.fromEntries(values);
  }

  return { merged: valueOf(parseTree(text, [], { allowTrailingComma: true })!, []), duplicates };
}

/** Protections add up, and the stricter verdict holds. Of any other two values, the last one does. */
function merge(key: string, [first, last]: readonly unknown[]): unknown {
  if (isObject(first) && isObject(last)) {
    const keys = Object.keys({ ...first, ...last });
    return Object.fromEntries(keys.map((key) => [key, merge(key, [first[key], last[key]])]));
  }
  if (Array.isArray(first) && Array.isArray(last) && (key === "protected" || key === "custom")) {
    return [...first, ...last];
  }
  return last === undefined || VERDICTS.indexOf(first) > VERDICTS.indexOf(last) ? first : last;
}
