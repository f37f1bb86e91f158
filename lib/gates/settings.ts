// How strictly a change is checked, and with what.
import { type Section, sectionOf } from "../config/config.ts";
import { DEFAULTS } from "../config/defaults.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import { repositoryOf } from "../git/repository.ts";
import { isRepositoryAllowed } from "../suites/consent.ts";
import { contains } from "../system/paths.ts";
import type { GateContext } from "./comparison.ts";

export type Gate = "commit-gate" | "stop-gate";

/** A gate, as it applies to one working tree. */
export interface GateSettings extends Section<"commit-gate"> {
  readonly gate: Gate;
  readonly context: GateContext;
  readonly root: string;
  /** The time budget for type checkers, tests and config's checks together. */
  readonly seconds: number;
  /** Whether programs, plugins and commands that the repository supplies may run. */
  readonly trusted: boolean;
  /** Whether `include` and `exclude` leave a file to be linted and type-checked. */
  selects(path: string): boolean;
}

/** A gate's settings for the working tree at `root`. Trust is judged from the conversation's own `project`. */
export function settingsOf(
  gate: Gate,
  { context, root, project = context.project }: {
    context: GateContext;
    root: string;
    project?: GateContext["project"];
  },
): GateSettings {
  const section = sectionOf(context.configs, gate);
  return {
    ...section,
    gate,
    context,
    root,
    seconds: budgetOf(gate, context),
    trusted: isPartOf(project, root) || isRepositoryAllowed(root),
    selects: (path) => isSelected(path, { ...section, root: globRoot(path, context) }),
  };
}

/** A gate's time budget, in seconds. */
export function budgetOf(gate: Gate, { configs }: Pick<GateContext, "configs">): number {
  const byDefault = gate === "commit-gate" ? DEFAULTS.commitSeconds : DEFAULTS.stopSeconds;
  return sectionOf(configs, gate).timeoutSeconds ?? byDefault;
}

/** Whether a working tree is the project's own, or one of its submodules. A clone inside it is neither. */
function isPartOf(project: GateContext["project"], root: string): boolean {
  const own = repositoryOf(project.root);
  const other = repositoryOf(root);
  return project.trees.includes(root) ||
    (own !== undefined && other !== undefined && contains(own.commonDir, other.commonDir));
}
