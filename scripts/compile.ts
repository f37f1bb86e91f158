import { importFlags } from "./offline/imports.ts";
import { standardOr } from "./offline/route.ts";
import { offlineRuntime } from "./offline/runtime.ts";
import { CACHE, EXE, exists, must, ROOT } from "./workspace.ts";

/** How the runtime is set up. The network is not among the permissions. */
export const RUNTIME_FLAGS = [
  ...["read", "write", "env", "run", "sys"].map((permission) => `--allow-${permission}`),
  // V8's young generation would otherwise grow to 48 MB on a large input.
  "--v8-flags=--max-semi-space-size=2",
];

/** Bundles a program so that each hook loads only its own code, and returns the entry file. */
export function bundle(source = "main.ts"): string {
  const name = source.replace(/^.*\/|\.ts$/g, "");
  const [chunks, folder] = [`${CACHE}/chunks/${name}`, `${CACHE}/bundles/${name}`];
  for (const old of [chunks, folder].filter(exists)) Deno.removeSync(old, { recursive: true });
  // The browser platform picks packages' ES modules, which can be tree-shaken and import nothing from Node.
  const flags = ["--minify", "--code-splitting", "--platform=browser", ...importFlags()];
  must([Deno.execPath(), "bundle", ...flags, "--outdir", chunks, source]);
  must([Deno.execPath(), "run", "-A", "scripts/merge_chunks.ts", `${chunks}/${name}.js`, folder]);
  return `${folder}/${name}.js`;
}

/** Compiles a bundle into one executable. Another `target` than the host needs the standard route. */
export function compile(entry: string, { output, target }: { output: string; target?: string }): string {
  const args = ["compile", "--no-check", "--no-config", ...RUNTIME_FLAGS, "--output", output];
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
