// The shapes of what tools print. It is loaded only for an answer that has something in it, because of zod.
import * as z from "zod/mini";
import { failure, type Result } from "../system/process.ts";
import { oneLine } from "../system/text.ts";
import { attempt, Unavailable } from "../system/unavailable.ts";

const SHAPES = {
  ruff() {
    const place = z.object({ row: z.number(), column: z.number() });
    const span = { location: place, end_location: place };
    const edits = z.array(z.object({ ...span, content: z.string() }));
    return z.object({
      ...span,
      filename: z.string(),
      cell: z.nullable(z.number()),
      code: z.nullable(z.string()),
      name: z.optional(z.string()),
      message: z.string(),
      fix: z.nullable(z.object({ applicability: z.string(), edits })),
    });
  },
  eslint() {
    const number = z.optional(z.nullable(z.number()));
    return z.array(z.object({
      line: number,
      column: number,
      endLine: number,
      ruleId: z.nullable(z.string()),
      message: z.string(),
      fatal: z.optional(z.boolean()),
    }));
  },
  prettier() {
    const number = z.optional(z.number());
    return z.union([z.string(), z.object({ syntax: z.string(), line: number, column: number })]);
  },
};

export type Answering = keyof typeof SHAPES;

/** One item of the list that a tool prints. */
export type Answer<Name extends Answering> = z.infer<ReturnType<typeof SHAPES[Name]>>;

/** The JSON list that a tool printed. Anything else means that it did not do its job. */
export function answersIn<Name extends Answering>(
  result: Result,
  { tool, count }: { tool: Name; count?: number },
): Answer<Name>[] {
  const { data } = z.array(SHAPES[tool]()).safeParse(attempt(() => JSON.parse(result.stdout)));
  if (data && data.length === (count ?? data.length)) return data as Answer<Name>[];
  if (result.code !== 0 && result.stderr) throw failure(result);
  throw new Unavailable(`${tool} printed something unexpected: ${oneLine(result.stdout, 80)}`, "setup");
}
