import { importFlags } from "./offline/imports.ts";
import { standardOr } from "./offline/route.ts";
import { offlineRuntime } from "./offline/runtime.ts";
import { CACHE, EXE, exists, must, ROOT } from "./workspace.ts";

const V8_FLAGS = [
  // A young generation that a small input does not fill, and that a large one does not grow to 48 MB.
  "--min-semi-space-size=2",
  "--max-semi-space-size=2",
  // Waking a helper thread for these small jobs stalls a hook for 3 ms on Deno 2.9.
  "--no-concurrent-sparkplug",
  "--single-threaded-gc",
  // Most code runs once, so these two passes over it cost more than they save.
  "--no-ignition-reo",
  "--no-regexp-peephole-optimization",
];

/** How the runtime is set up for a target. Only Windows gets the network: Deno 2.9 opens a share only with every permission. */
export function runtimeFlags(target: string = Deno.build.target): string[] {
  const permissions = target.includes("windows") ? ["all"] : ["read", "write", "env", "run", "sys"];
  return [...permissions.map((permission) => `--allow-${permission}`), `--v8-flags=${V8_FLAGS.join(",")}`];
}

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
  const args = ["compile", "--no-check", "--no-config", ...runtimeFlags(target), "--output", output];
  // The cache would hold only the entry file, under a name in the temporary folder that anyone can guess.
  const standard = () =>
    must([Deno.execPath(), ...args, "--no-code-cache", ...(target ? ["--target", target] : []), entry]);
  const offline = () => {
    if (target) throw new Error(`The runtime for ${target} cannot be downloaded`);
    const runtime = offlineRuntime();
    return must([runtime, ...args, entry], { env: { DENORT_BIN: runtime, DENO_NO_UPDATE_CHECK: "1" } });
  };
  // A running executable cannot be overwritten, only replaced.
  if (exists(output)) Deno.removeSync(output);
  standardOr("runtime", { standard, offline });
  if (!EXE) Deno.chmodSync(output, 0o755);
  return output;
}

/** Builds `dist/tenter` and returns its path. */
export function build(): string {
  return compile(bundle(), { output: `${ROOT}/dist/tenter${EXE}` });
}

if (import.meta.main) console.log(build());
