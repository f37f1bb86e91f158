import * as z from "zod/mini";
import { section, setting, text } from "./parts.ts";

const names = z.array(text, 'a list of names, such as ["ACME_*"]');

export const SECRETS_SECTION = {
  "mask-secrets": section({
    names: setting(names, "More variables and settings whose values are secret. `*` stands for any text."),
    exempt: setting(names, "Variables and settings whose values are not secret. `*` stands for any text."),
  }),
};
