import { basename } from "@std/path/posix";
import { type Configs, sectionOf } from "../config/config.ts";
import { branchOf, repositoryOf } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { ENVIRONMENT } from "../system/folders.ts";
import { PLATFORM } from "../system/paths.ts";
import { failure, run } from "../system/process.ts";
import { oneLine } from "../system/text.ts";
import { reasonOf } from "../system/unavailable.ts";
import { withProjectProgram } from "../tools/locate.ts";
import { BELL, routeFor } from "./routes.ts";

/** Sends one alert. A `sequence` is for the caller to get to the terminal; it is the bell where a program failed. */
export async function sendAlert(
  text: string,
  { cwd, project, configs }: { cwd: string; project: Project; configs: Configs },
): Promise<{ route: string; sequence?: string; problem?: string }> {
  const repository = repositoryOf(cwd);
  const branch = repository && branchOf(repository);
  const alert = {
    title: oneLine(`${basename(project.root)}${branch ? ` (${branch})` : ""}`, 80),
    body: oneLine(text, 200),
  };
  const wsl = PLATFORM === "linux" &&
    (Boolean(Deno.env.get("WSL_DISTRO_NAME")) || /microsoft/i.test(Deno.osRelease()));
  const route = routeFor(alert, { ...sectionOf(configs, "notify"), env: ENVIRONMENT, os: PLATFORM, wsl });
  if ("sequence" in route) return { route: route.name, sequence: route.sequence };
  const argv = sectionOf(configs, "notify").command
    ? withProjectProgram(route.argv, configs.root)
    : route.argv;
  try {
    const result = await run(argv, { cwd: configs.root, input: route.input, seconds: route.seconds });
    if (result.code !== 0) throw failure(result);
    return { route: route.name };
  } catch (error) {
    return { route: BELL.name, sequence: BELL.sequence, problem: reasonOf(error) };
  }
}
