// The flags with which most converters and generators name the file that they write.
import { optionsOf } from "../../shell/options.ts";
import { hostPath } from "../../shell/scope.ts";
import type { Program } from "../effect.ts";
import { hasNoHiddenEffects } from "../read_only.ts";
import { writes } from "./build.ts";

const OUTPUT_FLAGS = "o out output outfile out-file output-file";

/** What people write or collect. A compiler's output has another ending, or none. */
const DOCUMENT =
  /\.(md|txt|rst|py|ipynb|[jt]sx?|vue|go|rs|rb|sql|csv|tsv|parquet|xlsx|docx|pptx|pdf|env|toml|ya?ml)$/;

/** The effects of a typed call of which no row knows any: it replaces a document that such a flag names. */
export const byOutputFlags: Program = (call, disk) => {
  if (call.source || hasNoHiddenEffects(call, { startsOthers: false })) return [];
  return optionsOf(call.args, { valued: OUTPUT_FLAGS }).values(OUTPUT_FLAGS)
    .filter((file) => DOCUMENT.test(file) && disk.kindOf(hostPath(call.scope, file)) === "file")
    .flatMap((file) => {
      const isInputToo = call.args.filter((arg) => arg === file || arg.endsWith(`=${file}`)).length > 1;
      return writes(call, [file], { how: isInputToo ? "edit" : "replace" });
    });
};
