import type { HookName } from "../../hooks/manifest.ts";
import { loadConfigs } from "../config/config.ts";
import { checkSwitches } from "../doctor/setup.ts";
import { auditStructure } from "../doctor/structure.ts";
import { projectFiles } from "../project/files.ts";
import type { Project } from "../project/project.ts";
import { settingsOf } from "../agents/settings.ts";
import { suitesFor } from "../suites/detect.ts";
import { below } from "../system/paths.ts";
import { describeService, survey } from "../tools/survey.ts";

/** What newly installed hooks will run in a project, and what would keep them from it. */
export async function overviewOf(project: Project, hooks: readonly HookName[]): Promise<string[]> {
  const { root } = project;
  const configs = await loadConfigs(project);
  const gated = hooks.some((name) => name.endsWith("-gate"));
  const suites = gated ? await suitesFor(await projectFiles(root), { root, related: false }) : [];
  const files = settingsOf(project);
  const warnings = [...checkSwitches({ managed: [], files }), ...files.flatMap(auditStructure)];
  return [
    "Tools:",
    ...(await survey({ project, configs })).map((service) => `  ${describeService(service, root)}`),
    ...suites.map(({ name, folder }) =>
      `  ${name} in ${below(root, folder) || "the root"}, which the gates run without asking`
    ),
    ...warnings.map(({ file, place, message }) => `Warning: ${file}: ${place}: ${message}`),
    ...configs.problems.map(({ message }) => `Config: ${message}`),
  ];
}
