// Programs that start another command.
import { bound, type Call, shellPath } from "../../shell/scope.ts";
import { commandLine } from "../../system/text.ts";
import type { Control, Programs } from "../effect.ts";
import { optionsOf } from "../../shell/options.ts";
import { prints } from "./build.ts";
import { shell } from "./shells.ts";

interface Wrapper {
  /** Its flags that take a value. */
  readonly valued?: string;
  /** Operands of its own before the command, such as a duration. */
  readonly skip?: number;
  /** The subcommands that run something, where it has others too. */
  readonly after?: RegExp;
  /** Its flags whose value is shell text, and those whose value is the folder to run in. */
  readonly script?: string;
  readonly folder?: string;
}

/** A row for a program that runs the rest of its arguments. */
export function wrapper(
  { valued = "", skip = 0, after, script = "", folder = "" }: Wrapper = {},
): (call: Call) => Control[] {
  return ({ args, scope: outer }) => {
    const read = (args: readonly string[]) =>
      optionsOf(args, { valued: `${valued} ${script} ${folder}`, leading: true });
    const stages = [read(args)];
    if (after) {
      const subcommand = after.exec(`${stages[0].operands.slice(0, 2).join(" ")} `)?.[0];
      if (subcommand === undefined) return [];
      stages.push(read(stages[0].operands.slice(subcommand.split(" ").length - 1)));
    }
    if (skip) stages.push(read(stages.at(-1)!.operands.slice(skip)));
    const [cwd] = stages.flatMap((stage) => stage.values(folder));
    let scope = cwd ? { ...outer, cwd: shellPath(outer, cwd) } : outer;
    const argv = [...stages.at(-1)!.operands];
    while (/^\w+=/.test(argv[0])) {
      scope = bound(scope, argv[0].split("=")[0], [argv.shift()!.replace(/^\w+=/, "")]);
    }
    const [text] = stages.flatMap((stage) => stage.values(script));
    if (text !== undefined) return [{ kind: "script", text: [text, ...argv].join(" "), scope }];
    return argv.length > 0 ? [{ kind: "run", argv, scope }] : [];
  };
}

function scripts(texts: readonly string[]): Control[] {
  return texts.map((text) => ({ kind: "script", text }));
}

const UV =
  "with with-requirements python p project package group extra env-file from index spec index-url extra-index-url with-editable";

export const WRAPPER_PROGRAMS: Programs = {
  "sudo doas pkexec"(call, disk, access) {
    const started = wrapper({ valued: "u g h p C r t T U user group", folder: "D chdir" })(call);
    return started.length === 0 && optionsOf(call.args).has("s i")
      ? shell({ ...call, args: [] }, disk, access)
      : started;
  },
  "su runuser"(call) {
    const [text = call.stdin] = optionsOf(call.args, { valued: "c command s l u" }).values("c command");
    const dashes = call.args.indexOf("--");
    return [dashes < 0 ? { kind: "script", text } : { kind: "run", argv: call.args.slice(dashes + 1) }];
  },
  env(call) {
    const args = call.args[0] === "-" ? call.args.slice(1) : call.args;
    const row = wrapper({ valued: "u unset", folder: "C chdir", script: "S split-string" });
    return row({ ...call, args });
  },
  "command builtin"({ args }) {
    const options = optionsOf(args, { leading: true });
    if (options.has("v V")) return [prints(`/usr/bin/${options.operands[0]}`)];
    return [{ kind: "run", argv: options.operands, shared: true }];
  },
  "exec nohup setsid busybox toybox chronic unbuffer noglob fakeroot cross-env shx winpty": wrapper({
    valued: "a",
  }),
  "nice ionice stdbuf caffeinate": wrapper({ valued: "n c i o e t w adjustment" }),
  "time strace ltrace xvfb-run": wrapper({ valued: "f o e s format output" }),
  "timeout gtimeout": wrapper({ valued: "s k signal kill-after", skip: 1 }),
  "flock taskset chrt chroot": wrapper({ valued: "w E timeout", script: "c command", skip: 1 }),
  wsl: wrapper({ valued: "d u distribution user", folder: "cd" }),
  "dotenv dotenvx env-cmd": wrapper({ valued: "e f c v file", after: /^(run )?/ }),
  uv(call) {
    const { operands: [verb, folder = ".venv"], hasExactly } = optionsOf(call.args, { valued: UV });
    if (verb === "venv") {
      return hasExactly("c clear") ? [{ kind: "run", argv: ["venv", "--clear", folder] }] : [];
    }
    const [started] = wrapper({ valued: UV, folder: "directory", after: /^(tool )?run / })(call);
    // It hands a file of Python to the interpreter.
    if (started?.kind !== "run" || !/\.py$|^-$/.test(started.argv[0])) return started ? [started] : [];
    return [{ ...started, argv: ["python", ...started.argv] }];
  },
  nodemon({ args }) {
    const options = optionsOf(args, {
      valued: "x exec w watch e ext i ignore d delay config",
      leading: true,
    });
    return scripts([`${options.values("x exec")[0] ?? "node"} ${commandLine(options.operands)}`]);
  },
  uvx: wrapper({ valued: UV }),
  "poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba doppler op railway": wrapper({
    valued: "n p e name prefix spec env-file",
    after: /^run /,
  }),
  "bundle rbenv pyenv asdf volta composer": wrapper({ after: /^(exec|run) / }),
  direnv: wrapper({ after: /^exec /, skip: 1 }),
  "mise aws-vault": ({ args }) =>
    args.includes("--") ? [{ kind: "run", argv: args.slice(args.indexOf("--") + 1) }] : [],
  "nix-shell script": ({ args }) =>
    scripts(optionsOf(args, { valued: "run c command" }).values("run c command")),
  watch: ({ args }) => scripts([optionsOf(args, { valued: "n interval", leading: true }).operands.join(" ")]),

  tmux({ args }) {
    const [verb, ...rest] = optionsOf(args, { valued: "s t n c L" }).operands;
    const text = rest.filter((word) => !/^(Enter|C-m)$/.test(word)).join(" ");
    return /^(new|send|split)/.test(verb) ? scripts([text]) : [];
  },
};
