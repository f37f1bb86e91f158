// Runs Tenter's registered handlers as the agent would, on sample events in a scratch project.
import type { OwnHandler } from "../agents/own_handlers.ts";
import { commandFor } from "../agents/settings.ts";
import type { EventKind } from "../core/event.ts";
import { temporaryFolder } from "../system/scratch.ts";
import { stat } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { mapLimited } from "../system/parallel.ts";
import { isAbsolute, parentOf, portable } from "../system/paths.ts";
import { failure, run } from "../system/process.ts";
import { listSeparator, which } from "../system/programs.ts";
import { oneLine } from "../system/text.ts";
import { attempt, reasonOf } from "../system/unavailable.ts";
import { type Diagnosis, placeIn } from "./diagnosis.ts";
import { REACTIONS, SAMPLE_EDITS, SAMPLE_FILES, type SampleName, samplePayload } from "./samples.ts";
import { dutiesOf, type Duty, type Installation } from "./setup.ts";

const HOME_VARIABLES = [
  "HOME",
  "USERPROFILE",
  "XDG_STATE_HOME",
  "LOCALAPPDATA",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "COPILOT_HOME",
];
const PROJECT_VARIABLES = ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "COPILOT_PROJECT_DIR"];

/** The events of a real turn that one kind of event builds on. */
const EARLIER_EVENTS: Partial<Record<EventKind, readonly EventKind[]>> = { stop: ["prompt", "after-edit"] };

interface Trial extends Installation {
  /** The project's own ruff, where it has one that works. */
  readonly ruff?: string;
}

/** Tries each handler at each of its events. Those that work share one line for each event. */
export async function tryHandlers(trial: Trial): Promise<Diagnosis[]> {
  const isMissing = (handler: OwnHandler) => {
    const program = programOf(handler, trial);
    return !which(program, isAbsolute(program) ? ["/"] : undefined);
  };
  const missing = distinctBy(trial.handlers.filter(isMissing), ({ program }) => program);
  const duties = distinctBy(
    dutiesOf(trial).filter(({ handler }) => !isMissing(handler)),
    ({ handler: { program, event, hooks }, kind }) => [program, event, kind, hooks].join(),
  );
  const faults = await mapLimited(duties, (duty) => tryDuty(duty, trial).then(() => undefined, reasonOf));
  const results = duties.map((duty, index) => ({ ...duty, fault: faults[index] }));
  const byEvent = Map.groupBy(results, ({ handler }) => handler.event);

  const found = missing.map((handler) => missingBinary(handler, trial));
  for (const [event, results] of byEvent) {
    const label = `${trial.setup.name === "claude" ? "" : `${trial.setup.title}, `}${event}`;
    const failed = distinctBy(results.filter(({ fault }) => fault), ({ handler }) => handler);
    for (const { handler: { file, at, hooks }, fault } of failed) {
      const message = `${label}: ${hooks.join(" ")} does not work: ${fault}`;
      const fix = `Run ${commandFor(file, trial)} again.`;
      found.push({ level: "problem", id: "handler-fails", ...placeIn(file, at), message, fix });
    }
    const hooks = [...new Set(results.flatMap(({ hooks }) => hooks))];
    const message = `${label}: ${hooks.join(" ")} ${hooks.length === 1 ? "works" : "work"}`;
    if (failed.length === 0) found.push({ level: "ok", id: "handler", message });
  }
  return found;
}

function distinctBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...Map.groupBy(items, keyOf).values()].map(([first]) => first);
}

function programOf({ program }: OwnHandler, { project }: Trial): string {
  return portable(program.replace(/\$\{?CLAUDE_PROJECT_DIR\}?/, () => project.root));
}

function missingBinary(handler: OwnHandler, trial: Trial): Diagnosis {
  const program = programOf(handler, trial);
  const { file, at, entry } = handler;
  const refuses = entry.args ? trial.handlers.some(({ entry }) => entry.onFailure) : isAbsolute(program);
  const effect = refuses ? `${trial.setup.title} refuses every guarded call` : "no hook runs";
  return {
    level: "problem",
    id: "moved-binary",
    ...placeIn(file, at),
    message: `The registered binary ${program} is missing or was moved, so ${effect}.`,
    fix: isAbsolute(program) ? `Run ${commandFor(file, trial)} again.` : "Put tenter on your PATH.",
  };
}

/** A project and a home folder that one trial has to itself. */
async function createScratch(ruff?: string) {
  const home = temporaryFolder();
  const root = `${home}/project`;
  Deno.mkdirSync(`${root}/.claude`, { recursive: true });
  for (const [name, text] of Object.entries(SAMPLE_FILES)) Deno.writeTextFileSync(`${root}/${name}`, text);
  const env: Record<string, string> = {
    ...Object.fromEntries(HOME_VARIABLES.map((name) => [name, home])),
    ...Object.fromEntries(PROJECT_VARIABLES.map((name) => [name, root])),
    PATH: [ruff && parentOf(ruff), Deno.env.get("PATH")].filter(Boolean).join(listSeparator()),
    TENTER_SKIP: "",
  };
  await run(["git", "init", "-q"], { cwd: root, env }).catch(() => {});
  return { root, env, state: stateFolder((name) => env[name]) };
}

/** Throws unless the handler reacts to the samples as its hooks should. */
async function tryDuty(duty: Duty, trial: Trial): Promise<void> {
  const installed = { git: which("git"), ruff: trial.ruff };
  const due = REACTIONS.filter(({ hook, kinds, needs }) =>
    duty.hooks.includes(hook) && kinds.includes(duty.kind) && (!needs || installed[needs])
  );
  const editedFor = ({ edited }: { edited?: SampleName }) => edited ?? "sample.json";
  for (const edited of new Set([{}, ...due].map(editedFor))) {
    const reply = await replyToSample(duty, { trial, edited });
    const lacking = due.find((reaction) => editedFor(reaction) === edited && !reply.includes(reaction.shows));
    if (lacking) {
      throw new Error(`expected ${lacking.shows} in its reply, and got ${oneLine(reply, 200) || "nothing"}`);
    }
  }
}

/** All that a handler prints for a sample. Throws if that is no reply, or if the handler did nothing. */
async function replyToSample(
  { handler, kind }: Duty,
  { trial, edited }: { trial: Trial; edited: SampleName },
): Promise<string> {
  const { root, env, state } = await createScratch(trial.ruff);
  const argv = [programOf(handler, trial), ...handler.hooks, ...handler.flags];
  const send = (kind: EventKind, event?: string) => {
    if (kind === "after-edit") Deno.writeTextFileSync(`${root}/${edited}`, SAMPLE_EDITS[edited]);
    const input = JSON.stringify(samplePayload(kind, { setup: trial.setup, root, event, edited }));
    return run(argv, { cwd: root, env, input, seconds: 60 });
  };
  for (const earlier of EARLIER_EVENTS[kind] ?? []) await send(earlier);
  const result = await send(kind, handler.event);

  if (result.code !== 0 && result.code !== 2) throw failure(result);
  if (result.stdout && !attempt(() => JSON.parse(result.stdout))) {
    throw new Error(`its reply is not JSON: ${oneLine(result.stdout, 200)}`);
  }
  // Even a hook with nothing to say keeps the sample's config for the conversation, or logs a failed clean-up.
  if (!stat(state)) throw new Error("it did nothing with the event");
  return result.stdout + result.stderr;
}
