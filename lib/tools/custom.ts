import { mapLimited } from "../system/parallel.ts";
import { failure, run } from "../system/process.ts";
import { Unavailable } from "../system/unavailable.ts";
import type { Source, Tool } from "./tool.ts";

/** A formatter from config, which reads stdin and writes stdout. */
export function customFormatter(command: readonly string[]): Tool {
  async function format({ path, text }: Source, cwd: string): Promise<string> {
    const result = await run(command.map((arg) => arg.replaceAll("{file}", () => path)), {
      cwd,
      input: text,
    });
    // Its exit code does not tell a syntax error from a broken set-up, so this is said every time.
    if (result.code !== 0) throw new Unavailable(failure(result).message);
    return result.stdout;
  }
  return {
    name: command[0],
    use: () => undefined,
    format: (sources, { folder }) => mapLimited(sources, (source) => format(source, folder)),
  };
}
