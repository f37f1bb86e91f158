// Usage: merge_chunks.ts ENTRY FOLDER
// `deno bundle` makes a chunk for each set of importers, and a hook would load some 25 of them. Rollup knows
// that the entry's code is always loaded first, and merges them into a few: a millisecond on every call.
import { rollup } from "rollup";

const [input, dir] = Deno.args;
const build = await rollup({ input, preserveEntrySignatures: false, logLevel: "silent" });
await build.write({
  dir,
  compact: true,
  hoistTransitiveImports: false,
  chunkFileNames: "[hash].js",
  experimentalMinChunkSize: 1500,
});
