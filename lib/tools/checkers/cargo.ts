import * as z from "zod/mini";
import { optionsOf } from "../../shell/options.ts";
import { findUp, lstat, stat } from "../../system/files.ts";
import { absolute, contains, parentOf } from "../../system/paths.ts";
import { failure } from "../../system/process.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import { tomlFile, valueAt } from "../documents.ts";
import { configText, foldersAbove, hasFile } from "../locate.ts";
import { type Checker, type CheckerJob, flagsMatching, type TypeFinding } from "./checker.ts";

const SPAN = z.object({
  file_name: z.string(),
  line_start: z.number(),
  column_start: z.number(),
  is_primary: z.boolean(),
  label: z.nullable(z.string()),
  get expansion() {
    return z.nullable(z.object({ span: SPAN }));
  },
});

const MESSAGE = z.object({
  manifest_path: z.string(),
  message: z.object({
    level: z.string(),
    message: z.string(),
    code: z.nullable(z.object({ code: z.string() })),
    spans: z.array(SPAN),
  }),
});

/** The flags of a project's clippy command that choose what is linted. */
const KEPT = /^(lib|bins|tests|examples|all-targets|all-features|no-default-features|F|features|no-deps)$/;

const SHARED = {
  language: "Rust",
  program: "cargo",
  sources: /\.rs$/,
  manifests: /^Cargo\.(toml|lock)$/,
  suppression: /#!?\[(allow|expect)\(/,
  slowWhenCold: true,
} as const;

export const clippy: Checker = {
  ...SHARED,
  name: "clippy",
  needs: "cargo-clippy",
  configFiles: /^\.?clippy\.toml$/,
  isConfiguredIn: async (folder) => hasFile(folder, ["clippy.toml", ".clippy.toml"]) && await isTop(folder),
  isCheck: (args) => subcommandOf(args)[0] === "clippy" && !args.includes("--fix"),
  check(job) {
    const args = subcommandOf(job.commands[0]?.args ?? []).slice(1);
    const dashes = args.includes("--") ? args.indexOf("--") : args.length;
    const own = optionsOf(args.slice(0, dashes), { valued: "F features p package target manifest-path" });
    const levels = optionsOf(args.slice(dashes + 1), { valued: "A allow W warn D deny F forbid" });
    const denied = levels.values("D deny F forbid");
    // A denied lint stops the build, so an old one would hide all that comes after it. They run as warnings.
    const lints = levels.flags.filter(({ value }) => value && value !== "warnings")
      .map(({ name, value }) => `${/^(A|allow)$/.test(name) ? "-A" : "-W"}${value}`);
    const deniesGroup = denied.some((lint) =>
      /^clippy::(all|pedantic|nursery|style|complexity|perf)$/.test(lint)
    );
    return compile(job, {
      subcommand: "clippy",
      flags: [...flagsMatching(own, KEPT), "--", ...lints],
      isDenied: (code) =>
        denied.includes("warnings") || denied.includes(code) || (deniesGroup && code.startsWith("clippy::")),
    });
  },
};

export const cargoCheck: Checker = {
  ...SHARED,
  name: "cargo check",
  isConfiguredIn: isTop,
  // What a project gives `cargo check` is mostly a matrix of targets and features, which its manifest does not need.
  isCheck: () => false,
  check(job) {
    // --all-targets would add the benchmarks, which often need a nightly compiler.
    const library = stat(`${job.folder}/src/lib.rs`) ? ["--lib"] : [];
    const flags = [...library, "--bins", "--tests", "--examples"];
    return compile(job, { subcommand: "check", flags, isDenied: () => false });
  },
};

/** A cargo command line without its choice of toolchain. */
function subcommandOf(args: readonly string[]): readonly string[] {
  return args[0]?.startsWith("+") ? args.slice(1) : args;
}

async function workspaceIn(folder: string): Promise<unknown> {
  const manifest = `${folder}/Cargo.toml`;
  return configText(manifest).includes("workspace")
    ? valueAt(await tomlFile(manifest), "workspace")
    : undefined;
}

/** Whether a folder holds a workspace, or a crate that belongs to none. */
async function isTop(folder: string): Promise<boolean> {
  if (!hasFile(folder, ["Cargo.toml"])) return false;
  for (const above of foldersAbove(`${folder}/Cargo.toml`)) {
    const workspace = await workspaceIn(above);
    if (!workspace) continue;
    const excluded = [valueAt(workspace, "exclude") ?? []].flat();
    return above === folder || excluded.some((path) => contains(absolute(above, `${path}`), folder));
  }
  return true;
}

async function compile(
  job: CheckerJob,
  { subcommand, flags, isDenied }: {
    subcommand: string;
    flags: readonly string[];
    isDenied(code: string): boolean;
  },
): Promise<TypeFinding[]> {
  const lock = `${job.folder}/Cargo.lock`;
  const mayWriteLock = job.isCopy || await job.isIgnored("Cargo.lock");
  const hadLock = stat(lock) !== undefined;
  const usesOwnTarget = !job.isCopy && (Deno.env.get("CARGO_TARGET_DIR") || await job.isIgnored("target/"));
  const target = usesOwnTarget
    ? undefined
    : { CARGO_TARGET_DIR: job.cache, CARGO_BUILD_BUILD_DIR: job.cache };
  if (job.isCopy) await touchSources(job);
  const members = valueAt(await workspaceIn(job.folder), "default-members") ? [] : ["--workspace"];
  const result = await job.run([
    ...[job.program, subcommand, "--offline", "--quiet", "--message-format", "json", ...members],
    ...hadLock && !mayWriteLock ? ["--locked"] : [],

    ...flags,
  ], { RUSTUP_AUTO_INSTALL: "0", ...target }).finally(() => {
    // Cargo cannot be told to do without a lock file.
    if (!hadLock && !mayWriteLock) attempt(() => Deno.removeSync(lock));
  });

  const findings = result.stdout.split("\n").filter((line) => line.includes('"compiler-message"'))
    .flatMap((line) => findingOf(line, isDenied) ?? []);
  if (result.code === 0 || findings.some(({ tolerated }) => !tolerated)) return findings;
  if (/--offline|offline mode/.test(result.stderr)) {
    throw new Unavailable(
      "Its crates are not downloaded, or Cargo.lock is out of date. Run cargo fetch.",
      "setup",
    );
  }
  throw failure(result);
}

/** Copies share a cache, for the dependencies' sake, and cargo tells only by a file's time that it has changed. */
async function touchSources({ folder, sources }: CheckerJob): Promise<void> {
  const now = new Date();
  for (const path of await sources()) {
    if (lstat(`${folder}/${path}`)?.isFile) Deno.utimeSync(`${folder}/${path}`, now, now);
  }
}

function findingOf(line: string, isDenied: (code: string) => boolean): TypeFinding | undefined {
  const { data } = MESSAGE.safeParse(attempt(() => JSON.parse(line)));
  const primary = data?.message.spans.find(({ is_primary }) => is_primary);
  if (!data || !primary) return undefined;
  // An error inside a macro belongs where the macro is called.
  let span = primary;
  while (span.expansion) span = span.expansion.span;
  const { level, message } = data.message;
  const code = data.message.code?.code ?? "";
  // File names count from the top of the workspace.
  const crate = parentOf(absolute("/", data.manifest_path));
  const inFolder = (folder: string) => absolute(folder, span.file_name);
  const top = findUp(
    crate,
    (folder) => contains(crate, inFolder(folder)) && stat(inFolder(folder)) && folder,
  );
  return {
    path: inFolder(top ?? crate),
    line: span.line_start,
    column: span.column_start,
    code,
    message: primary.label ? `${message}: ${primary.label}` : message,
    halts: level === "error" && /^(E\d+)?$/.test(code),
    tolerated: level !== "error" && !isDenied(code),
  };
}
