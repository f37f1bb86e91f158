import { cached, condaInstall, succeeds } from "../workspace.ts";

/** A Deno that is its own `compile` runtime, for machines that cannot download the current one. */
export function offlineRuntime(): string {
  const pins = ["deno=1.41.0"];
  const folder = cached("runtime", pins, (folder) => {
    condaInstall(folder, pins);
    Deno.copyFileSync(`${folder}/bin/deno`, `${folder}/deno`);
    // Optional, and 40 MB smaller. Stripping the compiled program instead would turn it back into Deno.
    succeeds(["strip", `${folder}/deno`]);
  });
  return `${folder}/deno`;
}
