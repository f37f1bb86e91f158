// What the runners of JavaScript share: getting into the Node that a script starts, and reading its errors.
import { absolute, contains } from "../../system/paths.ts";
import { plain } from "../../system/text.ts";
import { attempt } from "../../system/unavailable.ts";
import type { Job, TestCase } from "../suite.ts";
import type { ScriptStep } from "./package_scripts.ts";

/** NODE_OPTIONS with more flags. */
export function nodeOptionsWith(flags: string): string {
  return [Deno.env.get("NODE_OPTIONS"), flags].filter(Boolean).join(" ");
}

/** Whether a failure of one of `calls` keeps another step from running, or hides that step's own failure. */
export function stopsEarly(calls: readonly ScriptStep[], steps: readonly ScriptStep[]): boolean {
  return calls[0] !== steps.at(-1) || calls.some(({ isAmongOthers }) => isAmongOthers);
}

/** An error's message without its stack and quoted source, and the first of its frames that is the project's. */
export function describeStack(text: string, { folder, workplace }: Job): Pick<TestCase, "message" | "place"> {
  const lines = plain(text).split("\n");
  const isFrame = (line: string) => /^\s+at .*(:\d+|\))$/.test(line);
  const places = lines.filter(isFrame).flatMap((line) =>
    /(?:\(|at (?:async )?(?!.*\())(?:file:\/\/)?(.+?:\d+):\d+\)?$/.exec(line)?.[1] ?? []
  )
    .map((place) => absolute(folder, attempt(() => decodeURI(place)) ?? place));
  return {
    message: lines.filter((line) => !isFrame(line) && !/^\s*(>? *\d+ )?\|/.test(line)).join("\n"),
    place: places.find((place) =>
      contains(workplace.root, place) && !/\/(node_modules\/|(node|ext):)/.test(place)
    ),
  };
}
