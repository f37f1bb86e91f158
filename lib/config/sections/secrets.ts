import { section } from "./parts.ts";

export const SECRETS_SECTION = {
  "mask-secrets": section({}),
};
