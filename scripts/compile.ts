import { importFlags } from "./offline/imports.ts";
import { standardOr } from "./offline/route.ts";
import { offlineRuntime } from "./offline/runtime.ts";
import { CACHE, EXE, exists, must, ROOT } from "./workspace.ts";

/** Everything that Tenter may do. The network is not among it. */
export const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-run", "--allow-sys"];

/** Bundles a program so that each hook loads only its own code, and returns the entry file. */
export function bundle(source = "main.ts"): string {
  const name = source.replace(/^.*\/|\.ts$/g, "");
  const folder = `${CACHE}/bundles/${name}`;
  if (exists(folder)) Deno.removeSync(folder, { recursive: true });
  // The browser platform picks packages' ES modules, which need no `node:` import (6 ms at start-up).
  const flags = ["--minify", "--code-splitting", "--platform=browser", ...importFlags()];
  must([Deno.execPath(), "bundle", ...flags, "--outdir", folder, source]);
  return `${folder}/${name}.js`;
}

/** Compiles a bundle into one executable. Another `target` than the host needs the standard route. */
export function compile(entry: string, { output, target }: { output: string; target?: string }): string {
  const args = ["compile", "--no-check", "--no-config", ...PERMISSIONS, "--output", output];
  const standard = () => must([Deno.execPath(), ...args, ...(target ? ["--target", target] : []), entry]);
  const offline = () => {
    if (target) throw new Error(`The runtime for ${target} cannot be downloaded`);
    const runtime = offlineRuntime();
    return must([runtime, ...args, entry], { env: { DENORT_BIN: runtime, DENO_NO_UPDATE_CHECK: "1" } });
  };
  // A running executable cannot be overwritten, only replaced.
  if (exists(output)) Deno.removeSync(output);
  standardOr("runtime", { standard, offline });
  return output;
}

/** Builds `dist/tenter` and returns its path. */
export function build(): string {
  return compile(bundle(), { output: `${ROOT}/dist/tenter${EXE}` });
}

if (import.meta.main) console.log(build());
