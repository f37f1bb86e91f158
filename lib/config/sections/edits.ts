import * as z from "zod/mini";
import { command, files, section, setting, texts } from "./parts.ts";

export const EDIT_SECTIONS = {
  "ruff-check": section(files),
  "ruff-fix-report": section(files),
  format: section({
    ...files,
    formatters: setting(
      z.array(z.strictObject({ include: texts, command })),
      "Formatters that read stdin and write stdout. `{file}` in an argument is the file's path.",
    ),
    linters: setting(
      z.array(z.strictObject({ include: texts, command })),
      "Linters that read stdin and print `file:line[:column]: message`. `{file}` is the file's path.",
    ),
  }),
};
