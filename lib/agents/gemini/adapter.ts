import type { Agent } from "../../core/agent.ts";
import { type EntrySource, standingAside } from "../precedence.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";
import { geminiFiles } from "./files.ts";

export function adapterFor(source: EntrySource): Agent {
  return standingAside({ name: "gemini", decode, encode }, { source, filesOf: geminiFiles });
}
