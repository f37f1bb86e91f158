import { entriesOf } from "../../system/files.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import { fansOut, testScriptCommand, testScriptOf, testStepsOf } from "../languages/package_scripts.ts";
import type { Runner } from "../suite.ts";

/** Any other test script in a package.json. Its tests cannot be told apart. */
export const TEST_SCRIPT: Runner = {
  name: "test script",
  language: JAVASCRIPT,
  claims({ folder, nested }) {
    // A workspace's script that only starts those of its packages gives way to them.
    const onlyDelegates = testStepsOf(folder).some(fansOut) && nested.some(hasOwnTests);
    return testScriptOf(folder) !== undefined && !onlyDelegates;
  },
  command: testScriptCommand,
};

function hasOwnTests(folder: string): boolean {
  return testScriptOf(folder) !== undefined ||
    entriesOf(folder).some(({ name }) => /^(vitest|jest)\.config\./.test(name));
}
