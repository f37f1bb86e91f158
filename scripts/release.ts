// Builds an archive for each platform. An unpacked archive is also a Claude Code plugin.
import { zipSync } from "fflate";
import deno from "../deno.json" with { type: "json" };
import { MANIFEST } from "../hooks/manifest.ts";
import { entriesFor } from "../lib/agents/claude/entries.ts";
import { defaultHooks } from "../lib/core/handlers.ts";
import { attempt } from "../lib/system/unavailable.ts";
import { bundle, compile } from "./compile.ts";
import { CACHE, exists, must, ROOT } from "./workspace.ts";

const TARGETS = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
};

/** What an archive holds beside the binary. */
function companions(binary: string): Record<string, string> {
  const command = `\${CLAUDE_PLUGIN_ROOT}/${binary}`;
  const plugin = {
    name: "tenter",
    version: deno.version,
    description:
      "Checks edits, stops destructive commands, hides secrets, brings lost work back, and gates commits",
    author: { name: "The Tenter contributors" },
    license: deno.license,
  };
  const hooks = entriesFor(MANIFEST, { command, hooks: defaultHooks(MANIFEST), failClosed: true });
  const copied = [
    "LICENSE",
    "README.md",
    "CHANGELOG.md",
    "settings.example.json",
    ...[...Deno.readDirSync(`${ROOT}/docs`)].map(({ name }) => `docs/${name}`),
  ];
  return {
    ".claude-plugin/plugin.json": JSON.stringify(plugin, null, 2),
    "hooks/hooks.json": JSON.stringify({ hooks }, null, 2),
    ...Object.fromEntries(copied.map((path) => [path, Deno.readTextFileSync(`${ROOT}/${path}`)])),
  };
}

/** Builds one archive, and returns its file name; undefined if the target's runtime is out of reach. */
function archive(platform: string, { entry, target }: { entry: string; target: string }): string | undefined {
  const name = `tenter-${deno.version}-${platform}`;
  const folder = `${CACHE}/release/${name}`;
  const binary = platform.startsWith("windows") ? "tenter.exe" : "tenter";
  const files = companions(binary);
  if (exists(folder)) Deno.removeSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(`${folder}/${path}`.replace(/\/[^/]*$/, ""), { recursive: true });
    Deno.writeTextFileSync(`${folder}/${path}`, text);
  }
  const output = `${folder}/${binary}`;
  if (target === Deno.build.target) compile(entry, { output });
  else if (!attempt(() => compile(entry, { output, target }))) return undefined;

  if (binary === "tenter") {
    must(["tar", "-czf", `${ROOT}/dist/${name}.tar.gz`, "-C", `${CACHE}/release`, name]);
    return `${name}.tar.gz`;
  }
  const paths = [binary, ...Object.keys(files)];
  const members = paths.map((path) => [`${name}/${path}`, Deno.readFileSync(`${folder}/${path}`)]);
  Deno.writeFileSync(`${ROOT}/dist/${name}.zip`, zipSync(Object.fromEntries(members)));
  return `${name}.zip`;
}

const entry = bundle();
const sums: string[] = [];
const skipped: string[] = [];
// The host goes first: its build finds out whether runtimes can be downloaded at all.
const isHost = (target: string) => Number(target === Deno.build.target);
const ordered = Object.entries(TARGETS).sort(([, a], [, b]) => isHost(b) - isHost(a));
for (const [platform, target] of ordered) {
  const file = archive(platform, { entry, target });
  if (!file) skipped.push(platform);
  else {
    const sum = await crypto.subtle.digest("SHA-256", Deno.readFileSync(`${ROOT}/dist/${file}`));
    sums.push(`${new Uint8Array(sum).toHex()}  ${file}\n`);
    console.log(`dist/${file}`);
  }
}
Deno.writeTextFileSync(`${ROOT}/dist/SHA256SUMS`, sums.join(""));
if (skipped.length > 0) {
  console.log(`Left out, because their runtimes cannot be downloaded: ${skipped.join(", ")}`);
}
