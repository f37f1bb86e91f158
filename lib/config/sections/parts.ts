// What the sections of config are built from.
import * as z from "zod/mini";
import { attempt } from "../../system/unavailable.ts";

/** What each setting means, for the JSON Schema and the manual. */
export const DESCRIPTIONS = new Map<z.ZodMiniType, string>();

export function setting<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  const optional = z.optional(schema);
  DESCRIPTIONS.set(optional, description);
  return optional;
}

export function section<T extends z.core.$ZodLooseShape>(shape: T) {
  return z.optional(
    z.strictObject({ enabled: setting(z.boolean(), "`false` switches the hook off."), ...shape }),
  );
}

export const text = z.string().check(z.minLength(1, "text that is not empty"));
export const texts = z.array(text, 'a list, such as ["src/**"]');
export const ARGUMENT_LIST = 'an argument list, such as ["pytest", "-q"]';
export const command = z.array(z.string(), ARGUMENT_LIST).check(z.minLength(1, ARGUMENT_LIST));
export const commands = z.array(command, 'a list of argument lists, such as [["mypy", "."]]');
export const regularExpression = z.string()
  .check(z.refine((source) => attempt(() => new RegExp(source)), "a valid regular expression"));

export function seconds(most: number) {
  const expected = `a number of seconds above 0 and up to ${most}`;
  return z.number(expected).check(z.gt(0, expected), z.lte(most, expected));
}

export const files = {
  include: setting(texts, "Only files that match one of these globs."),
  exclude: setting(texts, "No file that matches one of these globs."),
};
