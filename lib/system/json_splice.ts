// Adds to and removes from JSON text, leaving every other byte alone. Removing what was added gives the old text.
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

export type JsonPath = readonly (string | number)[];

/** The node at a path; undefined if there is none. */
export function nodeAt(text: string, path: JsonPath): Node | undefined {
  const root = parseTree(text.replace(/^\ufeff/, " "));
  return root && findNodeAtLocation(root, [...path]);
}

const endOf = ({ offset, length }: Node) => offset + length;

/** Text with one more item in the array at `path`, or one more `key` in the object there. */
export function withAdded(
  text: string,
  { path, key, value }: { path: JsonPath; key?: string; value: unknown },
): string {
  const container = nodeAt(text, path)!;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lineAt = (depth: number) => newline + unit.repeat(depth);
  const item = (key === undefined ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, unit);
  const added = `\n${item}`.replaceAll("\n", lineAt(path.length + 1));
  const last = container.children?.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${added}${text.slice(endOf(last))}`;
  return text.slice(0, container.offset + 1) + added + lineAt(path.length) + text.slice(endOf(container) - 1);
}

/** Text without the item or key at `path`. */
export function withRemoved(text: string, path: JsonPath): string {
  const value = nodeAt(text, path)!;
  const node = value.parent!.type === "property" ? value.parent! : value;
  const container = node.parent!;
  const index = container.children!.indexOf(node);
  const { [index - 1]: previous, [index + 1]: next } = container.children!;
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(node));
  if (next) return text.slice(0, node.offset) + text.slice(next.offset);
  return text.slice(0, container.offset + 1) + text.slice(endOf(container) - 1);
}
