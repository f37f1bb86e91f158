// Times Tenter beside its baselines. Arguments choose among the parts; without any, all run.
import { build } from "../compile.ts";
import { must } from "../workspace.ts";
import { checkpoints } from "./checkpoints.ts";
import { day } from "./day.ts";
import { nativeFormatters, python, typescript } from "./edits.ts";
import { dataFiles, gates, largeRepository, others, undo } from "./gates.ts";
import { guards } from "./guards.ts";
import { secrets } from "./secrets.ts";
import { types } from "./types.ts";

const PARTS = {
  day,
  guards,
  checkpoints,
  undo,
  secrets,
  python,
  typescript,
  native: nativeFormatters,
  large: largeRepository,
  gates,
  data: dataFiles,
  types,
  others,
};

const unknown = Deno.args.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`Unknown part "${unknown}". Expected any of: ${Object.keys(PARTS).join(", ")}`);
  Deno.exit(1);
}
const versions = [
  must([build(), "--version"]),
  `Node ${must(["node", "--version"])}`,
  must(["git", "--version"]),
];
console.log(
  [...versions.map((version) => version.trim()), `${navigator.hardwareConcurrency} cores`, Deno.build.target]
    .join(", "),
);
for (const [name, part] of Object.entries(PARTS)) {
  if (Deno.args.length === 0 || Deno.args.includes(name)) await part();
}
