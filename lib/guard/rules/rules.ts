import type { Rule } from "../rule.ts";
import { CLOUD_RULES } from "./cloud.ts";
import { DATABASE_RULES } from "./databases.ts";
import { FILE_RULES } from "./files.ts";
import { GIT_RULES } from "./git.ts";
import { MACHINE_RULES } from "./machine.ts";
import { PROCESS_RULES } from "./processes.ts";
import { SECRET_RULES } from "./secrets.ts";
import { SELF_RULES } from "./self.ts";
import { SERVICE_RULES } from "./services.ts";

/** Every built-in rule. Of two with the same verdict for one effect, the earlier is named. */
export const RULES: readonly Rule[] = [
  ...FILE_RULES.filter(({ verdict }) => verdict === "deny"),
  ...SECRET_RULES,
  ...SELF_RULES,
  ...FILE_RULES.filter(({ verdict }) => verdict === "ask"),
  ...GIT_RULES,
  ...DATABASE_RULES,
  ...MACHINE_RULES,
  ...PROCESS_RULES,
  ...CLOUD_RULES,
  ...SERVICE_RULES,
];
