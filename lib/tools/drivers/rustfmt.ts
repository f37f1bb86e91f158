import { tomlFile, valueAt } from "../documents.ts";
import { foldersAbove, hasFile, nearest } from "../locate.ts";
import type { Driver } from "../tool.ts";

const DEFAULT_EDITION = "2015";

export const rustfmt: Driver = {
  /** On stdin rustfmt knows no crate, and looks for its config from the working directory. */
  async resolve(path, tool) {
    const folder = nearest(path, (folder) => hasFile(folder, tool.row.configs!)) ?? tool.folder;
    const edition = await editionOf(path);
    return { ...tool, folder, flags: edition ? [{ name: "edition", long: true, value: edition }] : [] };
  },
};

async function editionOf(path: string): Promise<string | undefined> {
  let inherits = false;
  for (const folder of foldersAbove(path)) {
    const manifest = await tomlFile(`${folder}/Cargo.toml`);
    const crate = valueAt(manifest, "package");
    if (crate && !inherits) {
      const edition = valueAt(crate, "edition") ?? DEFAULT_EDITION;
      if (typeof edition === "string") return edition;
      inherits = true;
    }
    const shared = valueAt(manifest, "workspace", "package", "edition");
    if (typeof shared === "string") return shared;
  }
}
