// Programs that make new projects, environments and keys, and can replace what is there.
import { isKnown } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import { type Call, hostPath, valuesOf } from "../../shell/scope.ts";
import { entriesOf } from "../../system/files.ts";
import type { Effect, Program, Programs } from "../effect.ts";
import { ACTION } from "../selection.ts";
import { deletes, reads, writes } from "./build.ts";
import { overwritesAllIn, selected } from "./find.ts";

interface Scaffolder {
  /** The subcommands that make a project, where it has others too. */
  readonly after?: RegExp;
  /** Which operand is the folder, counted after the subcommand; or the flags that name it. */
  readonly folder?: number | string;
  /** The flags with which it writes over what the folder holds, and those with which it empties it first. */
  readonly overwrites?: string;
  readonly empties?: string;
}

const VALUED =
  "t template m mode p preset package-manager packageManager d database data r vcs-ref n name l language";

/** Deletes all that a folder holds but its repository. */
function empties(call: Call, folder: string): Effect[] {
  const path = hostPath(call.scope, folder);
  if (!isKnown(path)) return deletes(call, [folder]);
  return deletes(
    call,
    entriesOf(path).filter(({ name }) => name !== ".git").map(({ name }) => `${folder}/${name}`),
  );
}

/** A row for a program that makes a project from a template. Which files the template has cannot be known. */
function scaffolder({ after, folder = 0, overwrites = "", empties: emptying = "" }: Scaffolder): Program {
  return (call) => {
    const options = optionsOf(call.args, { valued: `${VALUED} ${typeof folder === "string" ? folder : ""}` });
    if (after && !after.test(options.operands[0])) return [];
    const operands = options.operands.slice(after ? 1 : 0);
    const target = (typeof folder === "string" ? options.values(folder)[0] : operands[folder]) ?? ".";
    if (options.hasExactly(emptying)) return empties(call, target);
    return options.hasExactly(overwrites) ? overwritesAllIn(call, target) : [];
  };
}

const sshKeygen: Program = (call) => {
  const options = optionsOf(call.args, { valued: "a b C E f F I m M n N O P R s t V w Y z Z" });
  if (options.has("A B c e F H i k K l L p Q r R s y Y")) return [];
  const usual = `${valuesOf(call.scope, "HOME")[0]}/.ssh/id_${options.values("t")[0] ?? "ed25519"}`;
  return writes(call, [options.values("f")[0] ?? usual], { how: "replace" });
};

const openssl: Program = (call) => {
  const options = optionsOf(call.args, { valued: "in out keyout", singleDash: true });
  const showsKey = !/^(req|x509|gen|dgst|s_|verify|pkcs12)/.test(call.args[0]) &&
    !options.has("pubout noout");
  const from = options.values("in").map((file) => hostPath(call.scope, file));
  return [
    ...showsKey ? reads(call, options.values("in")) : [],
    ...writes(call, options.values("out keyout"), { how: "replace", from }),
  ];
};

export const GENERATOR_PROGRAMS: Programs = {
  // Every program that `npm create` starts.
  "create-*": scaffolder({ empties: "f force overwrite" }),
  "degit tiged giget gitpick": scaffolder({
    folder: 1,
    overwrites: "f force o overwrite",
    empties: "force-clean",
  }),
  "nuxi nuxt sv vue laravel": scaffolder({
    after: /^(init|create|new)$/,
    empties: "f force",
    overwrites: "merge no-dir-check",
  }),
  "ng flutter": scaffolder({ after: /^(new|create)$/, overwrites: "f force overwrite" }),
  "express express-generator": scaffolder({ overwrites: "f force" }),
  copier: scaffolder({ after: /^(copy|recopy)$/, folder: 1, overwrites: "f force w overwrite" }),
  cookiecutter: scaffolder({ folder: "o output-dir", overwrites: "f overwrite-if-exists" }),
  dotnet: scaffolder({ after: /^new$/, folder: "o output", overwrites: "force" }),
  "venv virtualenv": scaffolder({ empties: "clear" }),
  "shadcn shadcn-ui shadcn-vue shadcn-svelte"(call) {
    const { operands: [verb, ...names], hasExactly } = optionsOf(call.args, { valued: "c cwd p path" });
    if (verb !== "add" || !hasExactly("o overwrite")) return [];
    const files = (hasExactly("a all") ? ["*"] : names)
      .flatMap((name) =>
        selected(call, { roots: [], tests: ["-type", "f", "-path", `*/ui/${name}[./]*`, ACTION] })
      );
    return writes(call, files, { how: "replace" });
  },
  vercel(call) {
    const [group, verb, file = ".env.local"] =
      optionsOf(call.args, { valued: "environment git-branch t token" }).operands;
    return group === "env" && verb === "pull" ? writes(call, [file], { how: "replace" }) : [];
  },
  "ssh-keygen": sshKeygen,
  openssl,
};

export const railsNew = scaffolder({ after: /^new$/, overwrites: "f force" });
