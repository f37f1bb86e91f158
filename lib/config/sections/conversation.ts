import * as z from "zod/mini";
import { DEFAULTS } from "../defaults.ts";
import { command, commands, section, setting } from "./parts.ts";

export const CONVERSATION_SECTIONS = {
  notify: section({
    minSeconds: setting(
      z.number().check(z.gte(0, "a number of seconds, 0 or more")),
      `Shorter turns end without an alert. The default is ${DEFAULTS.notifyAfterSeconds}.`,
    ),
    route: setting(z.enum(["auto", "terminal", "desktop", "bell"]), 'The default is `"auto"`.'),
    command: setting(
      command,
      "Sends the alert instead. The title and the body are added as two arguments. It has 3 s.",
    ),
  }),
  "repo-context": section({ commands: setting(commands, "Commands whose output is added. Each has 2 s.") }),
  cleanup: section({ commands: setting(commands, "Commands to run when a conversation ends.") }),
};
