import { CACHE, exists } from "../workspace.ts";

/** Takes the standard route, or the offline one if its download fails or failed before. */
export function standardOr<T>(
  download: "jsr" | "runtime",
  routes: { readonly standard: () => T; readonly offline: () => T },
): T {
  const memory = `${CACHE}/offline-${download}`;
  if (Deno.env.get("TENTER_OFFLINE") === "1" || exists(memory)) return routes.offline();
  try {
    return routes.standard();
  } catch {
    const result = routes.offline();
    const what = download === "jsr" ? "JSR" : "Deno's runtime download";
    console.error(`${what} is out of reach: taking the offline route until ${memory} is deleted.`);
    Deno.writeTextFileSync(memory, "");
    return result;
  }
}
