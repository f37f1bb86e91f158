import deno from "../../deno.json" with { type: "json" };

/** Tenter's own version. */
export const VERSION: string = deno.version;
