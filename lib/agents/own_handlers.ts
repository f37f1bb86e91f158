// Which of the handlers in a settings file are Tenter's.
import { words } from "../system/text.ts";
import { versionIn } from "./entries.ts";
import { type FoundHandler, handlersIn, type SettingsFile } from "./settings.ts";

/** A handler that runs Tenter. */
export interface OwnHandler extends FoundHandler {
  readonly program: string;
  readonly hooks: readonly string[];
  /** The `--agent=NAME` that follows the hooks, if any. */
  readonly flags: readonly string[];
}

/** Entries that name no version are from the first release, or were written by hand from its manual. */
const FIRST_VERSION = "0.1.0";

const PROGRAM = /(?:& )?(?:"(?<doubleQuoted>[^"]+)"|'(?<quoted>(?:[^']|'\\''|'')+)'|(?<bare>\S+))/;
const SHELL_LINE = new RegExp(`^${PROGRAM.source}(?<args>(?: +[a-z:=-]+)+)(?:; exit 0| \\|\\| exit 2)? *$`);

const TENTER_NAME = /(^|[/\\])tenter([-_ ]v?\d[^/\\]*)?(\.exe)?$/i;

/** Runs of hook names that only Tenter writes. They give away a binary that was renamed. */
const TELLTALE_HOOKS =
  /^(checkpoint )?(ruff-fix-report format( |$)|stop-gate notify$)|^bash-guard checkpoint$/;

/** The program and arguments of a handler, in exec or shell form; undefined if it is more than one command. */
function argvOf({ command, bash, args }: FoundHandler["entry"]): string[] | undefined {
  if (Array.isArray(args)) return [command, ...args].map(String);
  const parts = SHELL_LINE.exec(String(command ?? bash))?.groups;
  if (!parts) return undefined;
  return [parts.doubleQuoted ?? parts.quoted?.replace(/'\\?''?/g, "'") ?? parts.bare, ...words(parts.args)];
}

/** Tenter's handlers in a settings file. */
export function ownHandlers(file: SettingsFile): OwnHandler[] {
  const candidates: OwnHandler[] = [];
  for (const found of handlersIn(file).filter(({ at }) => at.length > 3)) {
    const [program, ...args] = argvOf(found.entry) ?? [];
    const flags = args.filter((arg) => arg.startsWith("--agent="));
    if (program) {
      candidates.push({
        ...found,
        program,
        flags,
        hooks: args.filter((arg) => !flags.includes(arg)),
      });
    }
  }
  const isOurs = ({ program, hooks, entry }: OwnHandler) =>
    TENTER_NAME.test(program) || program === Deno.execPath() || versionIn(entry) !== undefined ||
    TELLTALE_HOOKS.test(hooks.join(" "));
  const programs = new Set(candidates.filter(isOurs).map(({ program }) => program));
  return candidates.filter(({ program }) => programs.has(program));
}

/** The version of Tenter that wrote some handlers. */
export function versionOfEntries(handlers: readonly OwnHandler[]): string {
  return handlers.map(({ entry }) => versionIn(entry)).find(Boolean) ?? FIRST_VERSION;
}

/** Whether one version, such as 2.1.85, came before another. */
export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}
