// What every development script needs. It imports no package, so it runs before a route is chosen.

/** The checkout's root. */
export const ROOT: string = Deno.realPathSync(new URL("..", import.meta.url));

/** Downloads and intermediate files. Deleting it starts from scratch. */
export const CACHE = `${ROOT}/.cache`;

export const EXE: string = Deno.build.os === "windows" ? ".exe" : "";

/** Whether anything is at `path`. */
export function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

/** Runs a program and returns its output; throws with that output if it fails. */
export function must(argv: readonly string[], options: Deno.CommandOptions = {}): string {
  const [program, ...args] = argv;
  const result = new Deno.Command(program, { args, cwd: ROOT, stdin: "null", ...options }).outputSync();
  const [stdout, stderr] = [result.stdout, result.stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!result.success) throw new Error(`Failed: ${argv.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** Whether a program exists and exits with 0. */
export function succeeds(argv: readonly string[], options: Deno.CommandOptions = {}): boolean {
  try {
    must(argv, options);
    return true;
  } catch {
    return false;
  }
}

/** Fills a cache folder once for each list of pinned versions, and returns its path. */
export function cached(name: string, pins: readonly string[], fill: (folder: string) => void): string {
  const folder = `${CACHE}/${name}`;
  const stamp = `${folder}.pins`;
  if (exists(stamp) && Deno.readTextFileSync(stamp) === pins.join(" ")) return folder;
  console.error(`Fetching ${pins.join(" ")}`);
  if (exists(folder)) Deno.removeSync(folder, { recursive: true });
  Deno.mkdirSync(CACHE, { recursive: true });
  fill(folder);
  Deno.writeTextFileSync(stamp, pins.join(" "));
  return folder;
}

/** Installs conda-forge packages into `folder`. */
export function condaInstall(folder: string, packages: readonly string[]): void {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  must(["micromamba", "create", "--quiet", "--yes", "--prefix", folder, ...channel, ...packages]);
}
