// Things that a tool makes again, and things that it cannot, known by name.
import { basename } from "@std/path/posix";
import { entriesOf, lstat } from "../system/files.ts";
import { memoized } from "../system/memoized.ts";
import { below } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { attempt } from "../system/unavailable.ts";

const MAX_SEARCHED_FOLDERS = 5_000;
const MAX_SAMPLED_FOLDERS = 20;

/** Nobody keeps work under these names, so git need not ignore them. */
const CACHES = words(`
  node_modules bower_components __pycache__ __pypackages__ .venv .tox .nox .eggs .pytest_cache .mypy_cache
  .ruff_cache .pyre .pytype .hypothesis .ipynb_checkpoints htmlcov .coverage .nyc_output .next .nuxt .svelte-kit
  .astro .angular .expo .turbo .vite .parcel-cache .docusaurus .sass-cache .eslintcache .stylelintcache
  .pnpm-store .gradle .dart_tool .stack-work .zig-cache .DS_Store Thumbs.db CMakeFiles CMakeCache.txt DerivedData
  nohup.out`);

const LOCK_FILE =
  /^(package-lock\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|uv|poetry|pdm|Cargo|Gemfile|composer|deno)\.lock)$/;

/** These are output when git ignores them, and may be source when it does not. */
const OUTPUTS = words(`
  dist build _build .build out .output target obj coverage .cache cache venv deps Pods _site .terraform .serverless
  .vercel .netlify cdk.out storybook-static playwright-report test-results __generated__ zig-out dist-newstyle
  wheelhouse .direnv .pixi .nx .yarn coverage.xml coverage.json lcov.info junit.xml next-env.d.ts expo-env.d.ts
  blob-report dev-dist .nitro .vinxi .tanstack .react-router .contentlayer .open-next .swc .vscode-test jspm_packages
  staticfiles sdist wheels compile_commands.json`);

const OUTPUT_FOLDER = /^(cmake-)?(build|dist|\.?venv)[-_.\d]|cache$/;
const OUTPUT_FILE =
  /\.(o|a|so|dylib|dll|exe|class|jar|whl|egg|wasm|map|mo|lcov|dSYM|log|pid|out|test|prof|cpuprofile|tmp|swp|orig|rej|min\.\w+)$|\.log\.\d/;

/** These are usually output, but people also keep data in them. */
const MIXED = words(
  "tmp .tmp temp .temp log logs bin lib es esm cjs gen generated public site reports vendor env .env .wrangler",
);

/** What makes even a folder of scratch files worth keeping. */
const DATA = /\.(sqlite3?|db|xlsx?|docx?|env)$|^(\.git|uploads|storage|backups?)$/;

/** What else no build makes: data sets, dumps, models, notes, keys and local settings. */
const NOT_BUILT =
  /\.(csv|tsv|jsonl|parquet|npy|npz|pkl|h5|pt|pth|ckpt|safetensors|ipynb|sql|dump|rdb|aof|pdf|tfstate|tfvars|pem|key|local(\.\w+)?)$|^\.?(\w*[-_]|pg)?data(sets?|base)?$|^\.?(db|media|volumes?|checkpoints|secrets|notes|drafts|idea|vscode|PG_VERSION)$|^\.env|^(local_settings\.py|TODO|NOTES)/;

/** What an analysis or a training run leaves, and what a compiler or a site generator does. */
const RESULT =
  /\.(csv|tsv|jsonl|parquet|npy|npz|pkl|h5|pt|pth|ckpt|safetensors|ipynb|sqlite3?|db|xlsx?|docx?)$/;
const COMPILED = /\.([cm]?js|css|class|o|wasm|ninja|sol)$|^(_next|CMakeFiles)$/;

const TEST_DATABASE = /(^|[._-])tests?([._-].*)?\.(db|sqlite3?)$/;

/** Whether a file or folder name is a cache's. */
export function isCache(name: string): boolean {
  return CACHES.includes(name) || /\.(py[co]|egg-info|tsbuildinfo)$|^\.coverage\./.test(name);
}

/** Whether a name is that of build output, given that git does not track it. */
export function isOutput(name: string): boolean {
  // `.env.test` is no compiled Go test.
  if (name.startsWith(".env")) return false;
  return isCache(name) || OUTPUTS.includes(name) || OUTPUT_FOLDER.test(name) || OUTPUT_FILE.test(name);
}

/** Whether a file or folder is build output, given that git does not track it. */
export function isOutputAt(path: string): boolean {
  const name = basename(path);
  return isOutput(name) && !(name === "out" && holdsResults(path));
}

/** Builds write to `out`, and so do experiments. What lies in it and in its first folders tells which. */
const holdsResults = memoized((folder: string): boolean => {
  const entries = entriesOf(folder);
  const inner = entries.filter(({ isDirectory }) => isDirectory).slice(0, MAX_SAMPLED_FOLDERS)
    .flatMap(({ name }) => entriesOf(`${folder}/${name}`));
  const names = [...entries, ...inner].map(({ name }) => name);
  return names.some((name) => RESULT.test(name)) && !names.some((name) => COMPILED.test(name));
});

/** Whether a tool makes a path again. `kind` is what git makes of it; "loose" is outside git. */
export function isRegenerable(path: string, { root, kind }: { root: string; kind: string }): boolean {
  const names = (below(root, path) ?? "").split("/");
  const name = names.at(-1)!;
  if (LOCK_FILE.test(name)) return true;
  if (kind !== "ignored" && kind !== "loose") return kind === "untracked" && names.some(isCache);
  if (names.some((_, index) => isOutputAt([root, ...names.slice(0, index + 1)].join("/")))) return true;
  const isMixed = names.some((name) =>
    MIXED.includes(name) && (kind === "ignored" || /te?mp|log/.test(name))
  );
  if (!isMixed) return false;
  const isFolder = lstat(path)?.isDirectory;
  // A folder called .env is a virtual environment.
  const tellingNames = isFolder && name === ".env" ? names.slice(0, -1) : names;
  const isData = (name: string) => DATA.test(name);
  return !tellingNames.some(isData) && !(isFolder && mayHold(path, isData));
}

/** Whether nothing in a path's name or below it speaks against its being what a build made. */
export function couldBeBuilt(path: string, root: string): boolean {
  const isData = (name: string) => (DATA.test(name) || NOT_BUILT.test(name)) && !TEST_DATABASE.test(name);
  const info = lstat(path);
  return info !== undefined && !(below(root, path) ?? "").split("/").some(isData) &&
    !(info.isDirectory && mayHold(path, isData));
}

/** Whether a folder has such a name in it, or cannot be searched to the end. */
function mayHold(top: string, isWanted: (name: string) => boolean): boolean {
  if (lstat(`${top}/pyvenv.cfg`)) return false;
  const folders = [top];
  for (const folder of folders) {
    const entries = attempt(() => [...Deno.readDirSync(folder)]);
    if (!entries || folders.length > MAX_SEARCHED_FOLDERS) return true;
    for (const { name, isDirectory } of entries) {
      if (isWanted(name)) return true;
      if (isDirectory && !isOutput(name)) folders.push(`${folder}/${name}`);
    }
  }
  return false;
}
