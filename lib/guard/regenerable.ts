// Names of things that a tool makes again.
import { words } from "../system/text.ts";

/** Nobody keeps work under these names, so git need not ignore them. */
const CACHES = new Set(words(`
  node_modules bower_components __pycache__ __pypackages__ .venv .tox .nox .eggs .pytest_cache .mypy_cache
  .ruff_cache .pyre .pytype .hypothesis .ipynb_checkpoints htmlcov .coverage .nyc_output .next .nuxt .svelte-kit
  .astro .angular .expo .turbo .vite .parcel-cache .docusaurus .sass-cache .eslintcache .stylelintcache
  .pnpm-store .gradle .dart_tool .stack-work .zig-cache .DS_Store Thumbs.db CMakeFiles CMakeCache.txt DerivedData
  package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb uv.lock poetry.lock nohup.out`));

/** These are output when git ignores them, and may be source when it does not. */
const OUTPUTS = new Set(words(`
  dist build _build out .output target bin obj coverage .cache cache tmp .tmp temp log logs venv env .env vendor
  deps Pods site _site public .terraform .serverless .vercel .netlify cdk.out storybook-static playwright-report
  test-results reports gen generated __generated__ lib es esm cjs zig-out .build dist-newstyle wheelhouse .direnv
  .pixi .wrangler .nx .yarn .vitepress coverage.xml coverage.json lcov.info junit.xml next-env.d.ts Cargo.lock`));

/** Whether a file or folder name is a cache's. */
export function isCache(name: string): boolean {
  return CACHES.has(name) || /\.(py[co]|egg-info|tsbuildinfo)$|^\.coverage\./.test(name);
}

/** Whether a name is that of build output, given that git does not track it. */
export function isOutput(name: string): boolean {
  return isCache(name) || OUTPUTS.has(name) ||
    /^(cmake-)?(build|dist|\.?venv)[-_.\d]|cache$|\.(o|a|so|dylib|dll|exe|class|jar|whl|wasm|map|log|pid|out|test|prof|tmp|swp|orig|rej|min\.\w+)$|\.log\.\d/
      .test(name);
}
