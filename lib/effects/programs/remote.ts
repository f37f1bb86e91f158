// Programs that run a command on another machine or in a container.
import { REMOTE } from "../../shell/markers.ts";
import { type Call, type Elsewhere, hostPath, OTHER_MACHINE } from "../../shell/scope.ts";
import { temporaryFolders } from "../../system/folders.ts";
import type { Control, Program, Programs } from "../effect.ts";
import { optionsOf } from "../../shell/options.ts";
import { transfers } from "./transfers.ts";

function runsThere(argv: readonly string[], { cwd = "/~", elsewhere = OTHER_MACHINE } = {}): Control[] {
  return argv.length > 0 ? [{ kind: "run", argv, scope: { cwd, elsewhere } }] : [];
}

const ssh: Program = ({ args }) => {
  const read = (args: readonly string[]) =>
    optionsOf(args, { valued: "b c D E e F I i J L l m O o p Q R S W w", leading: true });
  const command = read(read(args).operands.slice(1)).operands.join(" ");
  return runsThere(command ? ["sh", "-c", command] : ["sh"]);
};

/** A container that `run` starts is thrown away, but for what is mounted in it. */
function throwaway(call: Call, volumes: readonly string[]): Elsewhere {
  const mounts = volumes.flatMap((volume) => {
    const [, source, inside] = /^(.{2,}?|\.):(\/[^:]*)(?::(?!ro).*)?$/.exec(volume) ??
      /(?:source|src)=([^,]+),.*(?:target|dst|destination)=([^,]+)/.exec(volume) ?? [];
    if (!source) return [];
    return [{
      inside,
      outside: /^\w[^/]*$/.test(source) ? `${REMOTE}/${source}` : hostPath(call.scope, source),
    }];
  });
  return { disk: `${temporaryFolders()[0]}/container-${Deno.pid}`, mounts };
}

const docker: Program = (call, disk) => {
  const valued =
    `H host context f file p project-name project-directory profile env-file e env u user w workdir v volume mount
    name network net entrypoint platform publish m memory cpus l label add-host index pull restart gpus cap-add progress ansi log-level`;
  const read = (args: readonly string[]) => optionsOf(args, { valued, leading: true });
  let { operands } = read(call.args);
  const composed = call.program.endsWith("-compose") || operands[0] === "compose";
  if (/^(compose|container)$/.test(operands[0])) operands = read(operands.slice(1)).operands;
  const [verb, ...rest] = operands;
  const options = read(rest);
  if (verb === "cp") return transfers(call, { operands: options.operands, disk });
  if (verb !== "exec" && verb !== "run") return [];
  const elsewhere = verb === "run" && !composed
    ? throwaway(call, options.values("v volume mount"))
    : OTHER_MACHINE;
  const argv = [...options.values("entrypoint"), ...options.operands.slice(1)];
  return runsThere(argv, { cwd: options.values("w workdir")[0], elsewhere });
};

const kubectl: Program = (call, disk) => {
  const { operands, beforeDashes } = optionsOf(call.args, {
    valued: "n namespace context c container kubeconfig",
  });
  if (operands[0] === "cp") {
    return transfers(call, {
      operands: operands.slice(1).map((path) => path.replace(/^[\w-]+\/(?=[\w-]+:)/, "")),
      disk,
    });
  }
  return /^(exec|run|rsh)$/.test(operands[0]) ? runsThere(operands.slice(beforeDashes ?? 2)) : [];
};

export const REMOTE_PROGRAMS: Programs = {
  ssh,
  sshpass({ args }) {
    return [{ kind: "run", argv: optionsOf(args, { valued: "p f d", leading: true }).operands }];
  },
  "docker podman nerdctl docker-compose podman-compose": docker,
  "kubectl oc": kubectl,
  heroku({ args: [verb, ...rest] }) {
    const command = optionsOf(rest, { valued: "a app", leading: true }).operands.join(" ");
    if (/^(pg:)?psql$/.test(verb)) {
      return [{ kind: "run", argv: ["psql", ...optionsOf(rest, { valued: "a app c f" }).without("a app")] }];
    }
    if (verb === "redis:cli") return [{ kind: "run", argv: ["redis-cli"] }];
    return verb === "run" ? runsThere(["sh", "-c", command]) : [];
  },
  "fly flyctl"({ args }) {
    const { operands, values } = optionsOf(args, { valued: "a app C command d database u user" });
    if (/^(postgres|pg|mpg) connect/.test(operands.join(" "))) return [{ kind: "run", argv: ["psql"] }];
    return operands[1] === "console"
      ? runsThere(["sh", ...values("C command").flatMap((text) => ["-c", text])])
      : [];
  },
};
