// How JavaScript and TypeScript projects lay out their tests and packages.
import { basename } from "@std/path/posix";
import { parentOf } from "../../system/paths.ts";
import { packageJson } from "../../tools/locate.ts";
import { foldersWith, literal } from "../layout.ts";
import type { Language } from "../suite.ts";

const TESTS = /([._-](test|spec)|\/test|\/test-[^/]*|\/(__tests__|tests?)\/.*)\.[cm]?[jt]sx?$/;

type Versions = Readonly<Record<string, string>>;

/** The parts of a package.json that bear on tests. */
export interface NodeManifest {
  readonly name?: string;
  readonly packageManager?: string;
  readonly workspaces?: unknown;
  readonly scripts?: Versions;
  readonly dependencies?: Versions;
  readonly devDependencies?: Versions;
  readonly peerDependencies?: Versions;
  readonly jest?: unknown;
}

export function manifestAt(folder: string): NodeManifest {
  return packageJson(folder);
}

export const JAVASCRIPT: Language = {
  sources: /\.([cm]?[jt]sx?|vue|svelte)$/,
  tests: TESTS,
  manifests: ["package.json"],
  sharedFiles:
    /^(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|tsconfig.*\.json|\.babelrc|(babel|jest|vite|vitest)\..*\.\w+)$/,
  installedFrom: [
    { files: /\/(package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock)$/, lines: /sha\d+-|^checksum: / },
    { files: /\/package\.json$/, lines: /^"(?!version"|node")[^"]+": "[~^]?\d/ },
    // These are written into node_modules.
    { files: /\.prisma$|\/patches\/[^/]*\.patch$/, lines: /./, isOwnCode: true },
  ],
  suiteFolders: (files) => Promise.resolve(foldersWith(["package.json"], files)),
  packageAt(folder) {
    const { name, dependencies, devDependencies, peerDependencies } = manifestAt(folder);
    return Promise.resolve({
      name,
      dependencies: Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies }),
    });
  },
  namedTests(path, tests) {
    const named = new RegExp(`/${stemOf(path)}([._-](test|spec))?\\.\\w+$`);
    return tests.filter((test) => test === path || (!TESTS.test(path) && named.test(test)));
  },
  importOf: (path) => new RegExp(`["'][^"'\\n]*/${stemOf(path)}(/index)?(\\.\\w+)?["']`),
};

/** What a module is imported as, as a pattern. */
function stemOf(path: string): string {
  const name = basename(path).replace(/\.\w+$/, "");
  return literal(name === "index" ? basename(parentOf(path)) : name);
}
