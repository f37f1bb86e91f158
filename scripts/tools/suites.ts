// The test runners and package managers that the tests of lib/suites need, at pinned versions.
import { nodePackages, pythonPackages } from "../tools.ts";

/** The folder that holds a python with Django, pytest and its xdist plugin, setuptools and uv. */
export function djangoFolder(): string {
  const pins = ["django==6.0.3", "pytest==9.1.1", "pytest-xdist==3.8.0", "setuptools==84.0.0", "uv==0.12.21"];
  return pythonPackages("django", pins, ["python=3.12"]);
}

/** The folder that holds pnpm. */
export function pnpmFolder(): string {
  return `${nodePackages("pnpm", ["pnpm@10.33.0"])}/.bin`;
}

export function fetchAll(): void {
  djangoFolder();
  pnpmFolder();
}
