import { DEFAULTS } from "../defaults.ts";
import { files, seconds, section, setting } from "./parts.ts";

export const RELATED_TESTS_SECTION = {
  "related-tests": section({
    ...files,
    timeoutSeconds: setting(seconds(100), `The time budget. The default is ${DEFAULTS.relatedSeconds}.`),
  }),
};
