import { covered } from "../../system/glob.ts";
import { languageOf } from "../catalog/catalog.ts";
import { jsoncFile, textsOf, valueAt } from "../documents.ts";
import { hasFile, nearest } from "../locate.ts";
import { isTemplate } from "../templates.ts";
import type { Driver } from "../tool.ts";
import { commandLine } from "./command_line.ts";

export const deno: Driver = {
  /** Deno applies `exclude` to a file that is named, and forgets `include`. */
  async resolve(path, tool) {
    if (tool.job === "lint" && !languageOf(path)) return undefined;
    const markers = tool.row.markers!;
    const root = nearest(path, (folder) => hasFile(folder, markers));
    const config = root && await jsoncFile(`${root}/${markers.find((name) => hasFile(root, [name]))}`);
    const included = textsOf(valueAt(config, tool.job === "lint" ? "lint" : "fmt", "include"));
    const globs = included.map((glob) => `./${glob.replace(/^\.(\/|$)/, "") || "**"}`);
    return !root || globs.length === 0 || covered(path, { globs, root }) ? tool : undefined;
  },

  async format(sources, tool) {
    const formatted = await commandLine.format!(sources, tool);
    return sources.map((source, index) => (isTemplate(source) ? source.text : formatted[index]));
  },
};
