import * as z from "zod/mini";
import { optionsOf } from "../../shell/options.ts";
import { entriesOf, realPath, stat } from "../../system/files.ts";
import { absolute, parentOf } from "../../system/paths.ts";
import { failure } from "../../system/process.ts";
import { attempt, Unavailable } from "../../system/unavailable.ts";
import { pyprojectTable } from "../documents.ts";
import { hasFile } from "../locate.ts";
import { type Checker, type CheckerJob, flagsMatching, type TypeFinding } from "./checker.ts";

const VALUED =
  "p project pythonpath pythonplatform pythonversion t typeshedpath v venvpath level verifytypes " +
  "createstub baselinefile baselinemode gitlabcodequality";

/** The flags of a project's command that change what is found. */
const KEPT =
  /^(p|project|pythonplatform|pythonversion|t|typeshedpath|level|warnings|skipunannotated|baselinefile)$/;

const REPORT = z.object({
  generalDiagnostics: z.array(z.object({
    file: z.string(),
    severity: z.string(),
    message: z.string(),
    rule: z.optional(z.string()),
    range: z.optional(z.object({ start: z.object({ line: z.number(), character: z.number() }) })),
  })),
});

function row(name: "pyright" | "basedpyright"): Checker {
  return {
    name,
    language: "Python",
    program: name,
    sources: /\.pyi?$/,
    configFiles: /^pyrightconfig\.json$/,
    manifests: /^pyproject\.toml$/,
    pyprojectTable: name,
    suppression: /pyright: *(ignore|basic|report\w+ *= *false)/,
    async isConfiguredIn(folder) {
      if (hasFile(folder, ["pyrightconfig.json"])) return true;
      return Boolean(await pyprojectTable(folder, name) ?? await pyprojectTable(folder, "pyright"));
    },
    isCheck: (args) =>
      !optionsOf(args, { valued: VALUED }).hasExactly("verifytypes createstub version w watch writebaseline"),
    check,
  };
}

export const pyright = row("pyright");
export const basedpyright = row("basedpyright");

async function check(job: CheckerJob): Promise<TypeFinding[]> {
  const options = optionsOf(job.commands[0]?.args ?? [], { valued: VALUED });
  const flags = flagsMatching(options, KEPT);
  const python = job.find("python");
  if (python) flags.push("--pythonpath", python);
  // basedpyright rewrites its file of accepted errors whenever one of them is gone.
  if (/basedpyright[^/]*$/.test(job.program) && stat(`${job.folder}/.basedpyright/baseline.json`)) {
    flags.push("--baselinemode=discard");
  }
  const targets = options.operands.filter((operand) => stat(absolute(job.folder, operand)));
  const result = await job.run([...commandOf(job), "--outputjson", ...flags, ...targets]);

  const { data } = REPORT.safeParse(attempt(() => JSON.parse(result.stdout)));
  if (!data || result.code > 1) throw failure(result);
  const diagnostics = data.generalDiagnostics.filter(({ severity }) => severity !== "information");
  // basedpyright can fail on warnings without being asked to, which only the exit code shows.
  const warningsFail = options.has("warnings") ||
    (result.code === 1 && diagnostics.every(({ severity }) => severity === "warning"));
  return diagnostics.map(({ file, severity, message, rule = "", range }) => ({
    path: absolute(job.folder, file),
    line: (range?.start.line ?? 0) + 1,
    column: (range?.start.character ?? 0) + 1,
    code: rule,
    message,
    tolerated: severity === "warning" && !warningsFail,
  }));
}

/** PyPI's pyright is a wrapper that downloads Node and pyright when it misses them, so its copy is run directly. */
function commandOf({ program, find }: CheckerJob): string[] {
  if (/basedpyright[^/]*$/.test(program)) return [program];
  const environment = parentOf(parentOf(realPath(program)));
  const libraries = ["Lib", ...entriesOf(`${environment}/lib`).map(({ name }) => `lib/${name}`)];
  const wrapper = libraries.map((library) => `${environment}/${library}/site-packages/pyright`)
    .find((folder) => stat(`${folder}/cli.py`));
  if (!wrapper) return [program];
  const node = find("node");
  if (node && stat(`${wrapper}/dist/index.js`)) return [node, `${wrapper}/dist/index.js`];
  throw new Unavailable("It would have to download Node or itself. Install pyright[nodejs].", "setup");
}
