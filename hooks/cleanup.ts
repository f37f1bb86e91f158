import { withProjectProgram } from "../lib/tools/locate.ts";
import { sectionOf } from "../lib/config/config.ts";
import type { Context } from "../lib/core/hook.ts";
import { everyTime, type Outcome, unchecked } from "../lib/core/outcome.ts";
import { failure, run } from "../lib/system/process.ts";

const SECONDS_EACH = 20;

/** Forgets a conversation that has ended, and runs the commands that config lists. */
export default async function cleanup({ state, configs }: Context): Promise<Outcome[]> {
  state.erase();
  const outcomes: Outcome[] = [];
  for (const argv of sectionOf(configs, "cleanup").commands ?? []) {
    const error = await run(withProjectProgram(argv, configs.root), {
      cwd: configs.root,
      seconds: SECONDS_EACH,
      killOrphans: true,
    })
      .then((result) => result.code !== 0 && failure(result), (error) => error);
    if (error) outcomes.push(everyTime(unchecked(argv.join(" "), error)));
  }
  return outcomes;
}
