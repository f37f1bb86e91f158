// Ending processes that Claude did not start.
import { isKnown } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import type { Call } from "../../shell/scope.ts";
import { words } from "../../system/text.ts";
import type { MaybeLoss, Rule, World } from "../rule.ts";

/** Names that many unrelated processes share: runtimes, shells, and what the person works in. */
const BROAD_NAMES = words(`
  node nodejs npm npx pnpm yarn bun deno electron python ruby php perl java dotnet uv cargo go beam.smp
  sh bash zsh fish pwsh powershell cmd ssh sshd tmux screen git terminal iterm iterm2 explorer systemd
  code cursor vim nvim emacs claude codex gemini copilot chrome chromium firefox safari msedge
  docker dockerd containerd postgres mysqld mariadbd mongod server dev`);

/** The first name in a pattern that would match processes of many kinds. */
function broadNameIn(pattern: string): string | undefined {
  return pattern.split(/\\?\|/).find((part) => {
    // `[n]ode` is how a grep keeps from finding itself.
    const name = part.toLowerCase().replace(/\.\*|\\b|[[\]()^$*]/g, "").trim()
      .replace(/^google |^.*\/|\.exe$|(?<=python|php|ruby)[\d.]+$/g, "");
    return isKnown(part) && (name.length <= 1 || BROAD_NAMES.includes(name));
  });
}

/** The patterns by which a call picks processes. */
function processPatternsOf({ program, args }: Call): string[] {
  if (program === "taskkill") return args.filter((_, index) => /^[/-]+im$/i.test(args[index - 1] ?? ""));
  if (/^(stop-process|get-process|spps|gps)$/.test(program)) {
    return args.filter((arg) => /^[a-z*]/i.test(arg));
  }
  if (program === "lsof") {
    return optionsOf(args, { valued: "c" }).has("a") ? [] : optionsOf(args, { valued: "c" }).values("c");
  }
  if (!/^(pkill|pgrep|killall|pidof)$/.test(program)) return [];
  const withoutSignal = args.filter((arg) => !/^-(\d+|[A-Z]{3,}\d?)$/.test(arg));
  const options = optionsOf(withoutSignal, {
    valued: "P parent g pgroup s session signal t terminal u U euid uid user F pidfile",
  });
  const isLimited = program !== "killall" &&
    options.has("P parent g pgroup s session t terminal F pidfile n newest");
  if (isLimited || options.has("l list V version") && program === "killall") return [];
  return options.operands.length === 0 && options.has("u U euid uid user") ? ["."] : [...options.operands];
}

/** The patterns by which the calls just before a `kill` found its process ids. */
function searchedPatterns(calls: readonly Call[]): string[] {
  const recent = calls.slice(-8);
  const start = recent.findLastIndex(({ program }) =>
    /^(ps|pgrep|pidof|get-process|gps|lsof|fuser|cat)$/.test(program)
  );
  if (start < 0) return [];
  const filters = recent.slice(start + 1).flatMap(({ program, args }) => {
    if (program === "awk") return args.flatMap((arg) => /^\s*\/([^/]+)\//.exec(arg)?.[1] ?? []);
    const options = optionsOf(args);
    return /^(e?grep|rg)$/.test(program) && !options.has("v invert-match")
      ? options.operands.slice(0, 1)
      : [];
  });
  const patterns = recent[start].program === "ps" ? filters : [...processPatternsOf(recent[start])];
  // One narrow filter is enough to limit the others.
  return [...patterns, ...filters].every(broadNameIn) ? patterns : [];
}

function lossOfProcesses(call: Call, { calls }: World): MaybeLoss {
  const { program, args } = call;
  if (
    !/^(kill|pkill|killall|taskkill|stop-process|spps)$/.test(program) || /^-(0|-help)$/.test(args[0] ?? "")
  ) return false;
  const own = processPatternsOf(call);
  const takesIds = program === "kill"
    ? !args.every(isKnown) || args.length === 0
    : program === "stop-process";
  const name = (own.length === 0 && takesIds ? searchedPatterns(calls) : own).map(broadNameIn).find(Boolean);
  return name !== undefined && { reason: `it ends every process that matches "${name}", the person's too` };
}

export const PROCESS_RULES: readonly Rule[] = [
  {
    id: "machine.kill",
    verdict: "ask",
    summary: "It ends processes by a name that many share",
    instead: "End only what you started, by its process id or its port",
    call: lossOfProcesses,
    commands: { "tmux kill-server !-L|-S": "tmux kill-server" },
    stops: [
      "pkill node",
      "pkill -9 -f python3",
      "pkill -f 'vite|node'",
      "pkill -u me",
      "killall -KILL 'Google Chrome'",
      "taskkill //F //IM node.exe",
      "kill $(pgrep java)",
      "lsof -t -c node | xargs kill",
      "pgrep -f node | xargs kill -9",
      "ps aux | grep '[n]ode' | grep -v grep | awk '{print $2}' | xargs kill",
      "for pid in $(pidof ruby); do kill $pid; done",
    ],
    passes: [
      "pkill -f 'node server.js'",
      "pkill -P $$ node",
      "pkill -0 node",
      "pgrep -fl node",
      "pgrep node; kill 4242",
      "lsof -ti :3000 | xargs kill",
      "ps aux | grep node | grep shop/worker | awk '{print $2}' | xargs kill",
      "tmux -L try kill-server",
    ],
  },
];
