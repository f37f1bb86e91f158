import { sendAlert } from "../notify/send.ts";
import { print } from "../system/stdio.ts";
import { type CliCommand, configuredProject, type Request } from "./command.ts";

export const NOTIFY: CliCommand = {
  name: "notify",
  summary: "Try the alerts",
  flags: { test: "Send one, and name its route" },
  run: testNotify,
};

/** Sends one alert, and names the route that it took. */
async function testNotify({ has }: Request): Promise<number> {
  if (!has("test")) {
    throw new Error("notify reads a Claude Code event on stdin. To try it, run tenter notify --test");
  }
  const { project, configs } = await configuredProject();
  const { route, sequence, problem } = await sendAlert("This is a test from Tenter.", {
    cwd: project.start,
    project,
    configs,
  });
  const arrives = !sequence || Deno.stdout.isTerminal();
  const verb = arrives ? `${sequence ?? ""}Sent through` : "There is no terminal here. The route would be";
  print(`${verb} ${route}${problem ? `, because ${problem}` : "."}`);
  return 0;
}
