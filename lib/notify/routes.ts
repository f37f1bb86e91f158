// The ways to reach a person. The text is always an argument or data, never part of a script.
import type { Environment } from "../system/folders.ts";
import type { Platform } from "../system/paths.ts";

export interface Alert {
  readonly title: string;
  readonly body: string;
}

/** An escape sequence for Claude Code to write, or a program to start. */
export type Route =
  & { readonly name: string }
  & (
    | { readonly sequence: string }
    | { readonly argv: readonly string[]; readonly input?: string; readonly seconds: number }
  );

export interface Surroundings {
  readonly env: Environment;
  readonly os: Platform;
  readonly wsl: boolean;
}

export const BELL = { name: "the terminal bell", sequence: "\x07" } satisfies Route;

/** Terminals that show notifications, and the OSC code that each understands. */
const TERMINALS = [[/kitty/, 99], [/iterm/, 9], [/ghostty|wezterm|warp|\bfoot\b|rxvt/, 777]] as const;

const MARKUP: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "\\\\" };

const APPLESCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

const TOAST = [
  "$alert = [Console]::In.ReadToEnd() | ConvertFrom-Json",
  "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$xml = $manager::GetTemplateContent('ToastText02')",
  "$lines = $xml.GetElementsByTagName('text')",
  "$lines.Item(0).InnerText = $alert.title",
  "$lines.Item(1).InnerText = $alert.body",
  String.raw`$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'`,
  "$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))",
].join("; ");

function terminalCode({ env }: Surroundings): number | undefined {
  // A multiplexer swallows the sequence, and its variables may be those of a terminal long closed.
  if (env("TMUX") || env("STY")) return undefined;
  const names = ["TERM_PROGRAM", "LC_TERMINAL", "TERM"].map(env).join(" ").toLowerCase();
  return TERMINALS.find(([pattern]) => pattern.test(names))?.[1];
}

function terminal({ title, body }: Alert, code: number | undefined): Route {
  // A semicolon ends a field.
  const heading = title.replaceAll(";", ",");
  const fields = code === 777
    ? `notify;${heading};${body.replaceAll(";", ",")}`
    : `${code === 99 ? ";" : ""}${heading}: ${body}`;
  // A terminal that is not known may ignore the sequence, so it gets the bell as well.
  return {
    name: `the terminal (OSC ${code ?? 9})`,
    sequence: `\x1b]${code ?? 9};${fields}\x07${code ? "" : "\x07"}`,
  };
}

function desktop({ title, body }: Alert, { os, wsl }: Surroundings): Route {
  if (os === "windows" || wsl) {
    // PowerShell reads stdin in the console's code page, which only ASCII survives.
    const input = JSON.stringify({ title, body }).replace(
      /[^ -~]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    return {
      name: "a Windows toast",
      argv: ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", TOAST],
      input,
      seconds: 4,
    };
  }
  if (os === "darwin") {
    return {
      name: "osascript",
      argv: ["osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body],
      seconds: 2,
    };
  }
  // The body is markup to the server, and notify-send itself reads backslashes in it.
  const markup = body.replace(/[&<>\\]/g, (character) => MARKUP[character]);
  return {
    name: "notify-send",
    argv: ["notify-send", "--app-name=Tenter", "--", title, markup],
    seconds: 1.5,
  };
}

/** The best route for an alert, or the one that config chooses. */
export function routeFor(
  alert: Alert,
  { route = "auto", command, ...surroundings }: Surroundings & {
    route?: string;
    command?: readonly string[];
  },
): Route {
  if (command) {
    // An unknown program could take a leading dash for a flag, or an at sign for a file to send.
    const texts = [alert.title, alert.body].map((text) => text.replace(/^[-@]/, " $&"));
    return { name: `the command ${command[0]}`, argv: [...command, ...texts], seconds: 3 };
  }
  if (route === "bell") return BELL;
  const code = terminalCode(surroundings);
  const overSsh = Boolean(
    surroundings.env("SSH_CONNECTION") || surroundings.env("SSH_TTY") || surroundings.env("SSH_CLIENT"),
  );
  return route === "terminal" || (route === "auto" && (code || overSsh))
    ? terminal(alert, code)
    : desktop(alert, surroundings);
}
