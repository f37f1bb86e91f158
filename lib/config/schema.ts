import * as z from "zod/mini";
import type { HookName } from "../../hooks/manifest.ts";
import { CHECKPOINT_SECTION } from "./sections/checkpoint.ts";
import { CONVERSATION_SECTIONS } from "./sections/conversation.ts";
import { EDIT_SECTIONS } from "./sections/edits.ts";
import { GATE_SECTIONS } from "./sections/gates.ts";
import { GUARD_SECTIONS } from "./sections/guards.ts";
import { RELATED_TESTS_SECTION } from "./sections/related_tests.ts";
import { SECRETS_SECTION } from "./sections/secrets.ts";

const SECTIONS = {
  ...GUARD_SECTIONS,
  ...CHECKPOINT_SECTION,
  ...SECRETS_SECTION,
  ...EDIT_SECTIONS,
  ...RELATED_TESTS_SECTION,
  ...GATE_SECTIONS,
  ...CONVERSATION_SECTIONS,
} satisfies Record<HookName, unknown>;

/** A config file: one section for each hook. */
export const CONFIG = z.strictObject({ $schema: z.optional(z.string()), ...SECTIONS });

export type Config = z.infer<typeof CONFIG>;
