// The commands that a project spells out for itself. They show which tools it uses, on which files and how.
import { isKnown, UNKNOWN } from "../shell/markers.ts";
import { programName } from "../shell/scope.ts";
import { covered } from "../system/glob.ts";
import { absolute } from "../system/paths.ts";
import { PRE_COMMIT_CONFIG } from "./catalog/catalog.ts";
import { iniFile, itemsOf, jsoncFile, pairsOf, textsOf, valueAt, yamlFile } from "./documents.ts";
import { configText, namesIn, packageJson } from "./locate.ts";
import { preCommitHooks } from "./pre_commit.ts";

export type CommandSource = "pre-commit" | "script" | "recipe" | "tox" | "ci";

/** One call of a program, without the `uv run` or `npx` in front of it. */
export interface ProjectCommand {
  /** For a hook from another repository, its id. */
  readonly program: string;
  readonly args: readonly string[];
  /** The folder that it runs in. */
  readonly folder: string;
  readonly source: CommandSource;
  /** The name of its script, target, hook or step. */
  readonly name: string;
  /** It is a pre-commit hook from another repository, whose `args` come without a subcommand. */
  readonly isRemoteHook?: boolean;
  /** Whether a hook is given a file. */
  readonly takes?: (path: string) => boolean;
}

/** Shell text from a project's file, and arguments for its last command. */
interface Snippet extends Omit<ProjectCommand, "program" | "args"> {
  readonly text: string;
  readonly args?: readonly string[];
}

/** Whether a file's text has the name of a program that is looked for. If not, it needs no parser. */
type Mentions = (path: string) => boolean;

const LAUNCHER =
  /^(uvx?|poetry|pdm|hatch|pipenv|pixi|pipx|py|python|npx|pnpx|bunx|npm|pnpm|yarn|bun|cross-env|dotenv|env|time|xargs|find|just)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const INSTALLS = /^(install|add|i|remove|uninstall|show|update|upgrade)$/;
const NAMES_A_PACKAGE = /^(--with|--from|--package|-p|--group|--extra|-e|-name)$/;

const READERS: Readonly<Record<CommandSource, (folder: string, mentions: Mentions) => Promise<Snippet[]>>> = {
  "pre-commit": hookSnippets,
  script: scriptSnippets,
  recipe: recipeSnippets,
  tox: toxSnippets,
  ci: workflowSnippets,
};

/** The calls of these programs in one folder's own files. Throws if a file that mentions one cannot be read. */
export async function commandsNaming(
  programs: readonly string[],
  folder: string,
  sources: readonly CommandSource[] = ["pre-commit", "script", "recipe", "tox", "ci"],
): Promise<ProjectCommand[]> {
  const hasName = (text: string) => programs.some((program) => text.includes(program));
  const commands: ProjectCommand[] = [];
  for (const source of sources) {
    const snippets = await READERS[source](folder, (path) => hasName(configText(path)));
    for (const snippet of snippets.filter(({ text }) => hasName(text))) {
      commands.push(...await callsIn(snippet, programs));
    }
  }
  return commands;
}

async function callsIn(
  { text, args = [], ...place }: Snippet,
  programs: readonly string[],
): Promise<ProjectCommand[]> {
  if (place.isRemoteHook) return programs.includes(text) ? [{ ...place, program: text, args }] : [];
  const { simpleCommandsOf } = await import("../shell/split.ts");
  const commands: ProjectCommand[] = [];
  for (const { argv, folder: relative } of simpleCommandsOf(text)) {
    const folder = isKnown(relative) ? absolute(place.folder, relative) : place.folder;
    const at = programIndex(argv, { programs, folder });
    if (at >= 0) {
      commands.push({
        ...place,
        folder,
        program: programName(argv[at]),
        args: [...argv.slice(at + 1), ...args],
      });
    }
  }
  return commands;
}

/** Where in a command one of the programs is started; -1 if none is. */
function programIndex(
  argv: readonly string[],
  { programs, folder }: { programs: readonly string[]; folder: string },
): number {
  const at = argv.findIndex((word, index) =>
    programs.includes(programName(word)) && !NAMES_A_PACKAGE.test(argv[index - 1] ?? "")
  );
  if (at <= 0) return at;
  const launcher = programName(argv[0]);
  // `yarn eslint` runs the script of that name, if there is one.
  const isScript = PACKAGE_MANAGER.test(launcher) && !argv.includes("exec") &&
    packageJson(folder).scripts?.[argv[at]];
  const installs = argv.slice(0, at).some((word) => INSTALLS.test(word));
  return (LAUNCHER.test(launcher) || !isKnown(launcher)) && !isScript && !installs ? at : -1;
}

async function hookSnippets(folder: string, mentions: Mentions): Promise<Snippet[]> {
  if (!mentions(`${folder}/${PRE_COMMIT_CONFIG}`)) return [];
  return (await preCommitHooks(folder)).map(({ id, entry, args, takes }) => (
    { source: "pre-commit", name: id, folder, text: entry ?? id, isRemoteHook: !entry, args, takes }
  ));
}

async function scriptSnippets(folder: string, mentions: Mentions): Promise<Snippet[]> {
  const snippets: Snippet[] = [];
  for (
    const file of ["package.json", "deno.json", "deno.jsonc"].map((name) => `${folder}/${name}`).filter(
      mentions,
    )
  ) {
    const manifest = await jsoncFile(file);
    for (const [name, script] of pairsOf(valueAt(manifest, "scripts") ?? valueAt(manifest, "tasks"))) {
      for (const text of textsOf(valueAt(script, "command") ?? script)) {
        snippets.push({ source: "script", name, folder, text });
      }
    }
    for (const [glob, commands] of pairsOf(valueAt(manifest, "lint-staged"))) {
      const takes = (path: string) => covered(path, { globs: [glob], root: folder });
      for (const text of textsOf(commands)) {
        snippets.push({ source: "script", name: "lint-staged", folder, text, takes });
      }
    }
  }
  return snippets;
}

async function recipeSnippets(folder: string, mentions: Mentions): Promise<Snippet[]> {
  const files = [...namesIn(folder)].filter((name) => /^((gnu)?make|\.?just)file$/i.test(name));
  const snippets: Snippet[] = [];
  for (const file of files.map((name) => `${folder}/${name}`).filter(mentions)) {
    const recipes = /justfile$/i.test(file)
      ? (await import("../shell/justfile.ts")).readJustfile(file)
      : (await import("../shell/makefile.ts")).readMakefile(file, { alwaysMake: true });
    for (const name of recipes?.targets ?? []) {
      for (const { target, text, cwd, interpreter } of recipes!.commandsOf([name])) {
        if (target === name && !interpreter) snippets.push({ source: "recipe", name, folder: cwd, text });
      }
    }
  }
  return snippets;
}

function toxSnippets(folder: string, mentions: Mentions): Promise<Snippet[]> {
  const file = `${folder}/tox.ini`;
  const snippets = Object.entries(mentions(file) ? iniFile(file) : {}).flatMap(
    ([section, { commands = "" }]) => {
      const lines = commands.replaceAll("\\\n", " ").replace(/\{posargs(?::([^}]*))?\}/g, "$1")
        .replace(/\{tox_?(inidir|root)\}/g, ".").replace(/\{[^{}]*\}/g, UNKNOWN).split("\n");
      return lines.map((line): Snippet => {
        // A line may be for some environments only, as in `lint: ruff check`.
        const [, factors = "", text] = /^(?:([\w,!-]+): )?(?:- )?(.*)$/.exec(line)!;
        return { source: "tox", name: `${section} ${factors}`.trim(), folder, text };
      });
    },
  );
  return Promise.resolve(snippets);
}

async function workflowSnippets(folder: string, mentions: Mentions): Promise<Snippet[]> {
  const snippets: Snippet[] = [];
  const workflows = namesIn(folder).has(".github") ? [...namesIn(`${folder}/.github/workflows`)] : [];
  for (const file of workflows.filter((name) => /\.ya?ml$/.test(name))) {
    const path = `${folder}/.github/workflows/${file}`;
    const workflow = mentions(path) ? await yamlFile(path) : undefined;
    for (const [id, job] of pairsOf(valueAt(workflow, "jobs"))) {
      for (const step of itemsOf(valueAt(job, "steps"))) {
        const runs = [step, valueAt(job, "defaults", "run"), valueAt(workflow, "defaults", "run")];
        const [cwd = "."] = runs.flatMap((run) => textsOf(valueAt(run, "working-directory")));
        const name = [file, id, ...textsOf(valueAt(step, "name"))].join(" ");
        for (const run of textsOf(valueAt(step, "run"))) {
          const text = run.replace(/\$\{\{.*?\}\}/g, UNKNOWN);
          snippets.push({
            source: "ci",
            name,
            folder: absolute(folder, cwd.includes("${{") ? "." : cwd),
            text,
          });
        }
      }
    }
  }
  const gitlab = `${folder}/.gitlab-ci.yml`;
  for (const [name, job] of pairsOf(mentions(gitlab) && await yamlFile(gitlab))) {
    snippets.push({ source: "ci", name, folder, text: textsOf(valueAt(job, "script")).join("\n") });
  }
  return snippets;
}
