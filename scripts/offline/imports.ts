import manifest from "../../deno.json" with { type: "json" };
import { CACHE, must } from "../workspace.ts";
import { standardOr } from "./route.ts";

const STAND_INS = {
  "@std/cli/parse-args": "../scripts/offline/std_cli.ts",
  "@std/jsonc": "../scripts/offline/std_jsonc.ts",
  "@std/path/posix": "../scripts/offline/std_path.ts",
};

/** The flags that make `@std/*` resolve: none with JSR, an import map of stand-ins without it. */
export function importFlags(): string[] {
  return standardOr("jsr", {
    standard() {
      const packages = Object.values(manifest.imports).filter((name) => name.startsWith("jsr:"));
      must([Deno.execPath(), "cache", "--no-config", ...packages]);
      return [];
    },
    offline() {
      // Unlike deno.json, a plain import map needs an entry of its own for a package's subpaths.
      const subpaths = Object.entries(manifest.imports)
        .filter(([, target]) => target.startsWith("npm:"))
        .map(([name, target]) => [`${name}/`, `${target.replace(":", ":/")}/`]);
      const imports = { ...manifest.imports, ...Object.fromEntries(subpaths), ...STAND_INS };
      Deno.mkdirSync(CACHE, { recursive: true });
      const draft = Deno.makeTempFileSync({ dir: CACHE });
      Deno.writeTextFileSync(draft, JSON.stringify({ imports }, null, 2));
      Deno.renameSync(draft, `${CACHE}/import_map.json`);
      return ["--import-map=.cache/import_map.json"];
    },
  });
}

if (import.meta.main) console.log(importFlags().join(" "));
