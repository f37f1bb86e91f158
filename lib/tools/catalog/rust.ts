import type { Family } from "./row.ts";

const SOURCES = /\.rs$/;

export const RUST: Family = {
  languages: [{ name: "Rust", files: SOURCES }],
  tools: [
    {
      name: "rustfmt",
      files: SOURCES,
      // `cargo fmt` follows modules, and so never reaches the sources that tests keep as data.
      skips: /(^|\/)(target|vendor|fixtures|testdata|test_data|tests\/ui[\w-]*)\//,
      configs: ["rustfmt.toml", ".rustfmt.toml"],
      markers: ["Cargo.toml"],
      // A project's rust-toolchain.toml can point rustup at programs of its own.
      runsProjectCode: true,
      valued: "edition style-edition emit config config-path color",
      rewrites: { byDefault: true, unless: "check emit" },
      format: { args: [], adviceArgs: [] },
      driver: "rustfmt",
      env: { RUSTUP_AUTO_INSTALL: "0" },
      syntaxError: /^error(?:\[\w+\])?: (?<message>.+)\n +--> <stdin>:(?<line>\d+):(?<column>\d+)/gm,
      misconfigured: /can't set `.*`, unstable features are only available in nightly channel/,
    },
  ],
};
