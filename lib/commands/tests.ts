import { allowRepository, consentOf, forbidRepository, saveConsent } from "../suites/consent.ts";
import { findSuites } from "../suites/detect.ts";
import type { Suite } from "../suites/suite.ts";
import { describeSuite } from "../suites/words.ts";
import { realPath } from "../system/files.ts";
import { absolute, contains, shown } from "../system/paths.ts";
import { print } from "../system/stdio.ts";
import { type CliCommand, currentProject, type Request } from "./command.ts";

export const TESTS: CliCommand = {
  name: "tests",
  summary: "List the test suites, or let the hooks run them, or not",
  operands: { usage: "[allow|forbid] [FOLDER]", most: 2 },
  flags: {},
  run: tests,
};

async function tests({ operands: [action, folder] }: Request): Promise<number> {
  if (action !== undefined && action !== "allow" && action !== "forbid") {
    throw new Error(
      `Unknown action "${action}". Use tenter tests, tenter tests allow or tenter tests forbid`,
    );
  }
  const { root, start } = currentProject();
  const found = await findSuites(root);
  const suites = folder === undefined ? found : suitesIn(realPath(absolute(start, folder)), { found, root });
  if (action === "allow") {
    saveConsent(suites, "allowed");
    allowRepository(root);
  } else if (action === "forbid") {
    saveConsent(suites, "forbidden");
    if (folder === undefined) forbidRepository(root);
  }

  for (const suite of suites) {
    print(`${(consentOf(suite) ?? "not allowed").padEnd(13)}${describeSuite(suite)}`);
  }
  if (suites.length === 0) print("No test suite was found.");
  if (action === "allow" && suites.length === 0) {
    print(
      "Commits to this repository from other projects may now run its config's commands and its own tools.",
    );
  }
  if (suites.some((suite) => !consentOf(suite))) {
    print(
      "Tests run without a prompt, and can do all that you can. To let them: tenter tests allow [FOLDER]",
    );
  }
  return 0;
}

/** The suites of exactly this folder, or else those below it. */
function suitesIn(folder: string, { found, root }: { found: readonly Suite[]; root: string }): Suite[] {
  const own = found.filter((suite) => suite.folder === folder);
  const suites = own.length > 0 ? own : found.filter((suite) => contains(folder, suite.folder));
  if (suites.length > 0) return suites;
  throw new Error(`There is no test suite in ${shown(folder, root)}. tenter tests lists the suites`);
}
