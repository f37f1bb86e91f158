// The type checkers that the tests and the benchmark run.
import { nodePackages, pythonPackages } from "../tools.ts";

/** The folder that holds mypy. */
export function mypyFolder(): string {
  return pythonPackages("mypy", ["mypy==1.20.0"], ["python=3.12"]);
}

/** A `node_modules` with tsc, tsgo and pyright. */
export function checkerModules(): string {
  const pins = ["typescript@6.0.3", "@typescript/native-preview@7.0.0-dev.20260707.2", "pyright@1.1.414"];
  return nodePackages("checkers", pins);
}

/** A `node_modules` with basedpyright, which has a program called pyright too. */
export function basedpyrightModules(): string {
  return nodePackages("basedpyright", ["basedpyright@1.40.1"]);
}

export function fetchAll(): void {
  mypyFolder();
  checkerModules();
  basedpyrightModules();
}
