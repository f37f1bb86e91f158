// Builds the binary and puts it in ROOT/bin, as `deno install --root` would.
import { parseArgs } from "@std/cli/parse-args";
import { homeFolder } from "../lib/system/folders.ts";
import { absolute, portable } from "../lib/system/paths.ts";
import { searchPath } from "../lib/system/programs.ts";
import { build } from "./compile.ts";
import { EXE } from "./workspace.ts";

const { root, ...rest } = parseArgs(Deno.args, { string: ["root"] });
if (root === "" || rest._.length > 0 || Object.keys(rest).length > 1) {
  console.error("Usage: deno task install [--root DIR]");
  Deno.exit(1);
}
const usual = [".local/bin", "bin", ".deno/bin"].map((folder) => `${homeFolder()}/${folder}`);
const typedIn = portable(Deno.env.get("INIT_CWD") ?? Deno.cwd());
const folder = root
  ? absolute(typedIn, `${root}/bin`)
  : usual.find((folder) => searchPath().includes(folder)) ?? usual[0];

const binary = build();
const target = `${folder}/tenter${EXE}`;
Deno.mkdirSync(folder, { recursive: true });
// Hooks may be running the old binary at this moment, so it is replaced and not overwritten.
Deno.copyFileSync(binary, `${target}.new`);
if (!EXE) Deno.chmodSync(`${target}.new`, 0o755);
Deno.renameSync(`${target}.new`, target);
console.log(`Installed ${target}`);
if (!searchPath().includes(folder)) console.log(`Add ${folder} to your PATH.`);
console.log("Next, in a project: tenter install");
