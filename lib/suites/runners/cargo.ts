import { basename } from "@std/path/posix";
import { findUp, stat, textOf } from "../../system/files.ts";
import { absolute } from "../../system/paths.ts";
import type { Result } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { pairsOf, textsOf, tomlFile, valueAt } from "../../tools/documents.ts";
import { foldersWith } from "../layout.ts";
import type { Job, Language, Runner, RunReport, TestCase } from "../suite.ts";

const STATUSES = { ok: "passed", FAILED: "failed", ignored: "skipped" } as const;

const HAS_TESTS = /#\[(\w+::)?(test|rstest|cfg\(test\))|^\s*\/\/[/!] ```(rust)?$/m;

const RUST: Language = {
  sources: /\.rs$/,
  tests: /\/tests\/.*\.rs$/,
  manifests: ["Cargo.toml"],
  sharedFiles: /^(Cargo\.(toml|lock)|rust-toolchain(\.toml)?)$/,
  suiteFolders: (files) => Promise.resolve(foldersWith(["Cargo.toml"], files)),
  async packageAt(folder) {
    const manifest = await tomlFile(`${folder}/Cargo.toml`);
    const tables = ["dependencies", "dev-dependencies", "build-dependencies"].map((key) =>
      valueAt(manifest, key)
    );
    return {
      name: textsOf(valueAt(manifest, "package", "name"))[0],
      dependencies: tables.flatMap(pairsOf).map(([name, spec]) =>
        textsOf(valueAt(spec, "package"))[0] ?? name
      ),
    };
  },
  namedTests: () => [],
  importOf: () => /(?!)/,
};

/** A crate's tests are compiled together, so it always runs whole. */
export const CARGO: Runner = {
  name: "cargo test",
  language: RUST,
  claims: async ({ folder, files }) =>
    valueAt(await tomlFile(`${folder}/Cargo.toml`).catch(() => undefined), "package") !== undefined &&
    files.some((path) => RUST.sources.test(path) && HAS_TESTS.test(textOf(path) ?? "")),
  recognises: ([program, subcommand]) => basename(program) === "cargo" && subcommand === "test",
  command: () => ({
    argv: ["cargo", "test"],
    env: { CI: "true", CARGO_NET_OFFLINE: "true", RUSTUP_AUTO_INSTALL: "0" },
  }),
  observe(job) {
    const [cargo, test, ...args] = job.command.argv;
    return {
      argv: [
        cargo,
        test,
        "--no-fail-fast",
        ...args.filter((arg) => !/^(--no-fail-fast|-q|--quiet)$/.test(arg)),
      ],
      env: { CARGO_TERM_COLOR: "never", CARGO_TERM_QUIET: "false", RUST_BACKTRACE: "0" },
      reportsOnStdout: true,
      report: (result) => reportOf(result, job),
    };
  },
};

/** Stable Rust has no machine output. Cargo names each test program on stderr, and each reports on stdout. */
function reportOf({ code, stdout, stderr }: Result, job: Job): RunReport | undefined {
  const compileErrors = [...stderr.matchAll(/^(error(?:\[\w+\])?: .*)\n *--> (.+?:\d+):\d+$/gm)];
  const programs = [...stderr.matchAll(/^ +(?:Running (?:unittests )?(.+) \(|(Doc-tests) )/gm)].map((
    [, file, docs],
  ) => file ?? docs);
  const sections = stdout.split(/^running \d+ tests?$/m).slice(1);
  if (sections.length === 0 && compileErrors.length > 0) {
    const [[, message, place], ...others] = compileErrors;
    const rest = others.map(([, error, at]) => `${at}: ${error}`);
    const failure = { message: [message, ...rest].join("\n"), place: placeOf(place, job) };
    return { cases: [{ name: "the build", status: "failed", inSetUp: true, ...failure }] };
  }
  if (sections.length === 0) {
    const isMissing = code !== 0 && /--offline|offline mode|is not installed/.test(stderr);
    const fault = new Unavailable(
      "Its crates or its toolchain are not downloaded. Run cargo fetch.",
      "setup",
    );
    return isMissing ? { cases: [], fault } : undefined;
  }
  // A program without the usual harness prints no section, and the 2024 edition's doc tests print two.
  const cases = sections.flatMap((text, index) =>
    casesIn(text, { program: programs[index] ?? programs.at(-1) ?? "", job })
  );
  const hasCrashed = sections.some((text) => !/^test result: /m.test(text));
  const crash = {
    name: "a test program",
    status: "failed",
    inSetUp: true,
    message: /process didn't exit.*?(\(signal.*)/.exec(stderr)?.[1] ?? "It crashed",
  } as const;
  return { cases: hasCrashed ? [...cases, crash] : cases };
}

function casesIn(text: string, { program, job }: { program: string; job: Job }): TestCase[] {
  const outputs = new Map(
    [...text.matchAll(/^---- (.+) stdout ----\n([^]*?)(?=^---- |^failures:$)/gm)].map((
      [, name, output],
    ) => [name, output]),
  );
  return [
    ...text.matchAll(
      /^test (.+?)( - should panic| - compile| - compile fail)? \.\.\. (ok|FAILED|ignored)\b/gm,
    ),
  ].map(([, test, , ending]) => {
    const output = outputs.get(test) ?? "";
    const [, place, panic] = /panicked at (.+?:\d+):\d+:\n([^]*)/.exec(output) ?? [];
    return {
      // A doc test's name holds its line.
      name: `${program} > ${test.replace(/ \(line \d+\)$/, "")}`,
      status: STATUSES[ending as keyof typeof STATUSES],
      message: (panic ?? output).replace(/^note: run with .*/m, ""),
      place: place && placeOf(place, job),
    };
  });
}

/** rustc gives paths from the workspace's root. */
function placeOf(place: string, { folder, workplace }: Job): string {
  const file = place.replace(/:\d+$/, "");
  const base = findUp(folder, (above) => stat(absolute(above, file)) && above, workplace.root);
  return absolute(base ?? folder, place);
}
