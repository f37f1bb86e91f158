// The types that detection, the runners' rows and the engine share.
import type { Result } from "../system/process.ts";
import type { Unavailable } from "../system/unavailable.ts";

/** What the runners of one language have in common: how its files, tests and packages are laid out. */
export interface Language {
  readonly sources: RegExp;
  readonly tests: RegExp;
  /** The files that make a folder a package. */
  readonly manifests: readonly string[];
  /** Names of files that concern every suite below their folder, such as a workspace's lock file. */
  readonly sharedFiles: RegExp;
  /** Where installed packages are shared with a copy: the files, and the lines in them, that decide what they hold. */
  readonly installedFrom?: readonly {
    readonly files: RegExp;
    readonly lines: RegExp;
    /** What is installed from them is the project's own code, and no version of someone else's. */
    readonly isOwnCode?: true;
  }[];
  /** The folders that may hold a suite, given all of a working tree's files. */
  suiteFolders(files: readonly string[], root: string): Promise<string[]>;
  /** What a package's manifest says. */
  packageAt(folder: string): Promise<{ name?: string; dependencies: readonly string[] }>;
  /** The tests that are named after a source file. */
  namedTests(path: string, tests: readonly string[]): string[];
  /** Matches the text of a file that imports `path`. */
  importOf(path: string): RegExp;
}

/** A folder that may hold a suite. */
export interface Candidate {
  readonly root: string;
  readonly folder: string;
  /** Its files, less those of the candidates inside it. */
  readonly files: readonly string[];
  readonly tests: readonly string[];
  /** The candidates of the same language inside it. */
  readonly nested: readonly string[];
}

/** A test runner. To add one, write its row and list it in runners/runners.ts. */
export interface Runner {
  /** What messages call it. Consent is stored under this name, so it never changes. */
  readonly name: string;
  readonly language: Language;
  /** Whether a folder's tests are run by it. The first row of a language that says yes gets the folder. */
  claims(candidate: Candidate): boolean | Promise<boolean>;
  /** Whether a command from config starts it. */
  recognises?(argv: readonly string[], folder: string): boolean;
  /** The plain run, as the project would type it. Throws Unavailable where it lacks what that takes. */
  command(suite: Candidate, workplace: Workplace): TestCommand;
  /** Whether it can run a part of this suite, and no test that a plain run would leave out. */
  canSelect?(suite: Candidate): boolean;
  /** It finds the tests that import a source file by itself. */
  readonly followsImports?: true;
  /** Makes the plain run report on each test. Without it, the run is judged as a whole. */
  observe?(job: Job): Observation;
}

/** A package's tests, or a command from config. */
export interface Suite extends Candidate {
  readonly runner: Runner;
}

/** Where tests run: in the project itself, or in a copy of an earlier tree. */
export interface Workplace {
  readonly root: string;
  /** What every program that runs here needs in its environment. */
  readonly env: Readonly<Record<string, string>>;
  /** Where one of the project's paths is here. */
  pathIn(projectPath: string): string;
  /** Text with the project's root in place of this one. */
  asProject(text: string): string;
}

export interface TestCommand {
  readonly argv: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** What a workspace runs at its root first, such as a build. */
  readonly before?: readonly { readonly argv: readonly string[]; readonly cwd: string }[];
  /** Another checkout, whose environment it borrows and whose code it must not run. */
  readonly lender?: string;
}

/** A part of a suite. */
export interface TestSelection {
  readonly tests: readonly string[];
  /** Changed source files, for a runner that follows imports. */
  readonly sources: readonly string[];
}

/** One run. Its `folder` and `selection` are paths in the workplace, and those of `suite` are the project's. */
export interface Job {
  readonly suite: Suite;
  readonly workplace: Workplace;
  readonly folder: string;
  readonly command: TestCommand;
  readonly selection?: TestSelection;
  /** An empty private folder, for plugins and reports. */
  readonly scratch: string;
}

/** The command that a job really runs, and how to read what came of it. */
export interface Observation {
  readonly argv: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Its report is what it prints. Of any other runner's output, the end is enough. */
  readonly reportsOnStdout?: boolean;
  /** Undefined where the runner left no report. */
  report(result: Result): RunReport | undefined;
  /** What a run that was cut off had found out. */
  progress?(): RunProgress;
}

export interface RunProgress {
  /** The size of the suite, if it got as far as counting. */
  readonly total?: number;
  /** The test files in which it had met a failure. */
  readonly failingFiles: readonly string[];
}

export interface RunReport {
  readonly cases: readonly TestCase[];
  /** The command has steps that a failing test keeps from running. */
  readonly stopsEarly?: boolean;
  /** Its exit code is the one with which the runner says that there was no test. */
  readonly foundNoTests?: boolean;
  /** The files of the modules that the run loaded. */
  readonly loaded?: readonly string[];
  /** The run says nothing about the code, since its environment is at fault. */
  readonly fault?: Unavailable;
}

/** One test's outcome. */
export interface TestCase {
  readonly name: string;
  readonly status: "passed" | "failed" | "skipped" | "expected to fail";
  /** The test file that a rerun would select. */
  readonly file?: string;
  readonly place?: string;
  readonly message?: string;
  /** Its further failures, such as those of later subtests. They are compared, and not shown. */
  readonly laterMessages?: readonly string[];
  /** It failed while loading or setting up, so that tests did not run. */
  readonly inSetUp?: boolean;
}

/** The project itself as a workplace. */
export function inProject(root: string): Workplace {
  return { root, env: {}, pathIn: (path) => path, asProject: (text) => text };
}
