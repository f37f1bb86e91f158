import type { Agent } from "../../core/agent.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";

export const GEMINI: Agent = { name: "gemini", decode, encode };
