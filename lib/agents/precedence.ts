// An agent runs the entries of all its files. Where several have Tenter's, only the most personal do the work.
import type { Agent } from "../core/agent.ts";
import { projectAt } from "../project/project.ts";
import { textOf } from "../system/files.ts";
import { which } from "../system/programs.ts";
import type { SettingsScope } from "./setup.ts";

/** Where an entry is. A "borrowed" one was written for Claude Code. */
export type EntrySource = SettingsScope | "borrowed";

const MOST_PERSONAL_FIRST = ["user", "local", "project", "borrowed"] as const;

/** The last argument of an entry, which says whose it is and from which file. */
export function agentFlag(agent: string, scope: SettingsScope = "project"): string {
  return `--agent=${agent}${scope === "project" ? "" : `:${scope}`}`;
}

/** An adapter that sees no event where a more personal file than `source` has entries too. */
export function standingAside(
  agent: Agent,
  { source, filesOf }: { source: EntrySource; filesOf: (root: string) => Record<SettingsScope, string> },
): Agent {
  const stronger = MOST_PERSONAL_FIRST.slice(0, MOST_PERSONAL_FIRST.indexOf(source)) as SettingsScope[];
  return {
    ...agent,
    decode(payload, expected) {
      const event = agent.decode(payload, expected);
      if (!event) return undefined;
      const files = filesOf(projectAt(event.projectFolder).root);
      const doesTheWork = (scope: SettingsScope) =>
        textOf(files[scope])?.includes(agentFlag(agent.name, scope)) &&
        // The entries of a team do nothing for someone who has the binary elsewhere.
        (scope !== "project" || which("tenter"));
      return stronger.some(doesTheWork) ? undefined : event;
    },
  };
}
