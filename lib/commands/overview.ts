// What install tells the person, and asks, once the hooks are registered.
import type { HookName } from "../../hooks/manifest.ts";
import { ownHandlers } from "../agents/own_handlers.ts";
import { type AgentInProject, settingsOf } from "../agents/settings.ts";
import type { SettingsScope } from "../agents/setup.ts";
import { SETUPS } from "../agents/setups.ts";
import { loadConfigs } from "../config/config.ts";
import { checkLanguages } from "../doctor/coverage.ts";
import { auditStructure } from "../doctor/structure.ts";
import { checkSwitches } from "../doctor/switches.ts";
import type { Project } from "../project/project.ts";
import { allowRepository, consentOf, saveConsent } from "../suites/consent.ts";
import { findSuites } from "../suites/detect.ts";
import { describeSuite } from "../suites/words.ts";
import { stat } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { print } from "../system/stdio.ts";
import { plain } from "../system/text.ts";
import { describeService, survey } from "../tools/survey.ts";

const MANY_SUITES = 3;

/** Prints what the hooks will run and keep in a project, and what would stop them from running. */
export async function printOverview(
  target: AgentInProject & { scope: SettingsScope },
  hooks: readonly HookName[],
): Promise<void> {
  const { project, setup, scope } = target;
  const configs = await loadConfigs(project);
  const services = await survey({ project, configs });
  const languages = await checkLanguages({ project, configs });
  const malformed = setup.name === "claude" ? settingsOf(target).flatMap(auditStructure) : [];
  const trustStep = setup.trustStep?.(scope);
  const lines = [
    ...underHeading("Tools:", services.map((service) => describeService(service, project.root))),
    ...underHeading("Languages:", languages.map(({ message }) => message)),
    ...noteOnCopies(hooks),
    ...setup.name === "claude" ? otherAgentsIn(project) : [],
    ...[...checkSwitches(target), ...malformed].map(({ file, place, message }) => {
      return ["Warning", file, place, message].filter(Boolean).join(": ");
    }),
    ...configs.problems.map(({ message }) => `Config: ${message}`),
    ...trustStep ? [`Still to do: ${trustStep}`] : [],
  ];
  print(plain(lines.join("\n")));
}

function underHeading(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
}

/** The guards and the stop gate take checkpoints too, so leaving out that one hook does not end the copies. */
function noteOnCopies(hooks: readonly HookName[]): string[] {
  if (!hooks.some((name) => /^(checkpoint|stop-gate|\w+-guard)$/.test(name))) return [];
  return [
    `Checkpoints hold copies of unsaved work, ignored files such as .env included, in ${stateFolder()}.`,
    "  Only you can read them. tenter undo brings work back, and tenter undo --purge deletes them.",
  ];
}

/** The agents that the project shows signs of, and that Tenter is not installed for. */
function otherAgentsIn(project: Project): string[] {
  const uncovered = SETUPS.filter((setup) =>
    !settingsOf({ setup, project }).some((file) => ownHandlers(file).length > 0)
  );
  return uncovered.flatMap(({ name, title, signs }) => {
    const sign = signs.find((path) => stat(`${project.root}/${path}`));
    return sign ? [`This project has ${sign}. For ${title}, run: tenter install --agent ${name}`] : [];
  });
}

/** Lists the test suites, and takes the person's consent: from the flag, or on a terminal by asking. */
export async function settleConsent(
  { root }: Project,
  { allowsAll, isDryRun }: { allowsAll: boolean; isDryRun: boolean },
): Promise<void> {
  const suites = await findSuites(root);
  if (allowsAll && !isDryRun) {
    saveConsent(suites, "allowed");
    allowRepository(root);
  }
  if (suites.length === 0) return;

  const undecided = suites.filter((suite) => !consentOf(suite));
  if (undecided.length > 0 && !isDryRun && Deno.stdin.isTerminal() && Deno.stdout.isTerminal()) {
    print(
      "The gates can run your tests without a prompt. Tests can do all that you can, such as empty a database.",
    );
    if (undecided.length > MANY_SUITES) {
      print("Ctrl-C skips the rest, and tenter tests allow answers yes for all.");
    }
    for (const suite of undecided) {
      // A no is not saved: the person is reminded later, and can forbid the suite for good.
      if (confirm(`Allow ${plain(describeSuite(suite))}?`)) saveConsent([suite], "allowed");
    }
  }
  print("Tests:");
  for (const suite of suites) {
    const state = allowsAll && isDryRun ? "would allow" : consentOf(suite) ?? "not allowed";
    print(`  ${state.padEnd(13)}${plain(describeSuite(suite))}`);
  }
  if (!allowsAll && suites.some((suite) => !consentOf(suite))) {
    print("  No hook runs a suite until you allow it: tenter tests allow [FOLDER]");
  }
}
