// A notebook is checked as one text: each cell is a marker line and, for a Python cell, its source.
// Comparing, fixing and formatting then work as for any file.
import { parseKeepingNumbers, stringifyLike } from "../system/json_layout.ts";
import { linesOf } from "../system/text.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";

const MARKER = "\ufdd0cell\n";

/** Whether a path names a Jupyter notebook. */
export function isNotebook(path: string): boolean {
  return path.endsWith(".ipynb");
}

interface Cell {
  readonly cell_type: string;
  readonly metadata?: { readonly vscode?: { readonly languageId?: unknown } };
  source: string | string[];
}

function isCell(cell: Partial<Cell> | null): cell is Cell {
  return [cell?.cell_type, ...[cell?.source].flat()].every((text) => typeof text === "string");
}

/** The text of a notebook's JSON. */
export function flatten(json: string): string {
  const raw = attempt(() => JSON.parse(json));
  const cells: unknown = raw?.cells;
  if (!Array.isArray(cells) || !cells.every(isCell)) {
    throw new Unavailable("The file is not a valid notebook");
  }
  const language = raw.metadata?.language_info?.name ?? raw.metadata?.kernelspec?.language ?? "python";
  return cells.map(({ cell_type, metadata, source }) => {
    // VS Code lets each cell have a language of its own.
    const isPython = language === "python" && (metadata?.vscode?.languageId ?? "python") === "python";
    const code = cell_type === "code" && isPython ? [source].flat().join("") : "";
    return MARKER + (code && `${code.replaceAll("\r\n", "\n")}\n`);
  }).join("");
}

function cellsOf(text: string): string[] {
  return text.split(MARKER).slice(1).map((source) => source.replace(/\n$/, ""));
}

/** A bare notebook with a text's cells, for a tool to read. */
export function asNotebook(text: string): string {
  const cells = cellsOf(text).map((source) => ({ cell_type: "code", metadata: {}, outputs: [], source }));
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 });
}

/** A notebook's JSON with the cells that `text` changes, and everything else as it was. */
export function withCells(json: string, text: string): string {
  const notebook = parseKeepingNumbers(json) as { cells: Cell[] };
  const [old, sources] = [cellsOf(flatten(json)), cellsOf(text)];
  if (old.length !== sources.length) throw new Unavailable("A fix would have merged two cells");
  notebook.cells.forEach((cell, index) => {
    if (sources[index] === old[index]) return;
    cell.source = Array.isArray(cell.source) ? linesOf(sources[index]) : sources[index];
  });
  return stringifyLike(notebook, json);
}

/** The line of each cell's marker. Row 1 of a cell is the line after it. */
export function markerLines(text: string): number[] {
  return text.split("\n").flatMap((line, index) => (`${line}\n` === MARKER ? [index + 1] : []));
}

/** A line of a text as people count it: "12", or "cell 2:3" in a notebook. */
export function lineLabel({ path, text }: { path: string; text: string }, line: number): string {
  const markers = isNotebook(path) ? markerLines(text).filter((marker) => marker <= line) : [];
  return markers.length > 0 ? `cell ${markers.length}:${Math.max(1, line - markers.at(-1)!)}` : `${line}`;
}
