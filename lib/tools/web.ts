import { biome } from "./biome.ts";
import { eslint } from "./eslint.ts";
import { prettier } from "./prettier.ts";
import type { Tool } from "./tool.ts";

/** The tools for everything but Python. Where two could format a file, the earlier one does. */
export const WEB_TOOLS: readonly Tool[] = [biome, prettier, eslint];
