// Writes the files that are made from the code's own tables. A test fails when one of them is out of date.
import * as z from "zod/mini";
import { MANIFEST } from "../hooks/manifest.ts";
import { CONFIG } from "../lib/config/schema.ts";
import { DESCRIPTIONS } from "../lib/config/sections/parts.ts";
import { RULES } from "../lib/guard/rules/rules.ts";
import { entriesFor } from "../lib/agents/claude/entries.ts";
import { defaultHooks } from "../lib/core/handlers.ts";
import { ROOT } from "./workspace.ts";

interface SchemaNode {
  readonly description?: string;
  readonly properties?: Record<string, SchemaNode>;
}

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const row = (...cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const code = (text: string) => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);

function configSchema(): SchemaNode {
  const metadata = z.registry<{ description: string }>();
  for (const [schema, description] of DESCRIPTIONS) metadata.add(schema, { description });
  return z.toJSONSchema(CONFIG, { metadata, target: "draft-7" }) as SchemaNode;
}

/** A page with a fresh table between its two marker lines. */
function withTable(path: string, rows: readonly string[]): string {
  const table = [rows[0], rows[0].replace(/[^|]+/g, "---"), ...rows.slice(1)].join("\n");
  const page = Deno.readTextFileSync(`${ROOT}/${path}`);
  return page.replace(
    /(<!-- generated[^>]*-->\n)[^]*?(<!-- end -->)/,
    (_, start, end) => `${start}${table}\n${end}`,
  );
}

/** The content of each generated file, by path. */
export function generated(): Record<string, string> {
  const hooks = entriesFor(MANIFEST, { command: "tenter", hooks: defaultHooks(MANIFEST), failClosed: false });
  const schema = configSchema();
  const keys = Object.entries(schema.properties!).flatMap(([hook, { properties = {} }]) =>
    Object.entries(properties).filter(([key]) => !/^(enabled|include|exclude)$/.test(key))
      .map(([key, { description }]) => row(code(hook), code(key), description!))
  );
  const rules = RULES.toSorted((a, b) => a.id.localeCompare(b.id))
    .map(({ id, verdict, summary, stops, passes }) =>
      row(code(id), verdict, summary, code(stops[0]), code(passes[0]))
    );
  return {
    "settings.example.json": json({ hooks }),
    "docs/tenter.schema.json": json(schema),
    "docs/configuration.md": withTable("docs/configuration.md", [row("Hook", "Key", "Meaning"), ...keys]),
    "docs/guard.md": withTable("docs/guard.md", [
      row("Rule", "Verdict", "Applies to", "Stops", "Lets through"),
      ...rules,
    ]),
  };
}

if (import.meta.main) {
  for (const [path, text] of Object.entries(generated())) Deno.writeTextFileSync(`${ROOT}/${path}`, text);
}
