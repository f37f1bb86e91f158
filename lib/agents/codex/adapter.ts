import type { Agent } from "../../core/agent.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";

export const CODEX: Agent = { name: "codex", decode, encode };
