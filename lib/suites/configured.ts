// A command from config, as a suite.
import { stat } from "../system/files.ts";
import { which } from "../system/programs.ts";
import { commandLine } from "../system/text.ts";
import { projectProgram } from "../tools/locate.ts";
import { JAVASCRIPT } from "./languages/javascript.ts";
import { assertInstalled } from "./languages/package_scripts.ts";
import { pathWith, pythonEnvironment } from "./languages/python_environment.ts";
import { RUNNERS } from "./runners/runners.ts";
import { TEST_SCRIPT } from "./runners/script.ts";
import type { Candidate, Suite, TestCommand, Workplace } from "./suite.ts";

/** With `tellTestsApart`, a command that starts a known runner is judged test by test. */
export function configuredSuite(
  argv: readonly string[],
  { root, tellTestsApart }: { root: string; tellTestsApart: boolean },
): Suite {
  const known = tellTestsApart ? RUNNERS.find((runner) => runner.recognises?.(argv, root)) : undefined;
  const runner = {
    name: commandLine(argv),
    language: (known ?? TEST_SCRIPT).language,
    claims: () => false,
    command(suite: Candidate, workplace: Workplace) {
      if (known?.language === JAVASCRIPT) assertInstalled(suite);
      return withProjectPrograms(argv, { root, workplace });
    },
    observe: known?.observe,
  };
  return { root, folder: root, files: [], tests: [], nested: [], runner };
}

/** The project's own programs come first, for the command and for what it starts. */
function withProjectPrograms(
  [program, ...args]: readonly string[],
  { root, workplace }: { root: string; workplace: Workplace },
): TestCommand {
  const python = pythonEnvironment({ root, folder: root }, workplace);
  const folders = [...python?.programFolders ?? [], `${workplace.root}/node_modules/.bin`].filter(stat);
  const own = /[/\\]/.test(program)
    ? workplace.pathIn(program)
    : which(program, folders) ?? workplace.pathIn(projectProgram(program, root) ?? program);
  return {
    argv: [own, ...args.map((arg) => workplace.pathIn(arg))],
    env: { CI: "true", COREPACK_ENABLE_NETWORK: "0", ...python?.env, PATH: pathWith(folders, workplace) },
    lender: python?.lender,
  };
}
