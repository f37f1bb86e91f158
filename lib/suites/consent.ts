// Which suites the person lets Tenter run. Each answer is one small file in the state folder, so two
// commands at once lose nothing, and a damaged file takes back only its own consent.
import { repositoryOf } from "../git/repository.ts";
import { digest } from "../store/state.ts";
import { textOf } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { below } from "../system/paths.ts";
import { replaceFile } from "../system/replace_file.ts";
import { attempt, reasonOf } from "../system/unavailable.ts";
import type { Suite } from "./suite.ts";

const FORMAT_VERSION = 1;

export type Consent = "allowed" | "forbidden";

/** What an answer is about. With no folder and runner, it is the repository itself. */
interface Subject {
  /** The git folder that all worktrees share; outside git, the project's folder. */
  readonly repository: string;
  /** Relative to the working tree's root. */
  readonly folder?: string;
  readonly runner?: string;
}

/** The person's answer for a suite; undefined if they have given none. */
export function consentOf(suite: Suite): Consent | undefined {
  return readAnswer(subjectOf(suite));
}

/** Stores the person's answer for some suites. */
export function saveConsent(suites: readonly Suite[], consent: Consent): void {
  for (const suite of suites) writeAnswer(subjectOf(suite), consent);
}

/** Whether a conversation about another project may run what this repository supplies. */
export function isRepositoryAllowed(root: string): boolean {
  return readAnswer(repositoryAt(root)) === "allowed";
}

/** Lets conversations about other projects run what this repository supplies. */
export function allowRepository(root: string): void {
  writeAnswer(repositoryAt(root), "allowed");
}

/** Takes back what `allowRepository` gave. */
export function forbidRepository(root: string): void {
  writeAnswer(repositoryAt(root), "forbidden");
}

/** A name for a suite that all worktrees of its repository share. */
export function identityOfSuite(suite: Suite): string {
  return JSON.stringify(subjectOf(suite));
}

function repositoryAt(root: string): Subject {
  const repository = repositoryOf(root);
  return { repository: repository?.root === root ? repository.commonDir : root };
}

function subjectOf({ root, folder, runner }: Suite): Subject {
  return { ...repositoryAt(root), folder: below(root, folder) || ".", runner: runner.name };
}

function consentFolder(): string {
  return `${stateFolder()}/consent`;
}

function fileOf({ repository, folder, runner }: Subject): string {
  return `${consentFolder()}/${digest(JSON.stringify([repository, folder, runner]))}.json`;
}

function readAnswer(subject: Subject): Consent | undefined {
  const saved = attempt(() => JSON.parse(textOf(fileOf(subject)) ?? ""));
  const isAboutSubject = (["repository", "folder", "runner"] as const)
    .every((field) => saved?.[field] === subject[field]);
  if (!isAboutSubject || saved.version !== FORMAT_VERSION) return undefined;
  return saved.consent === "allowed" || saved.consent === "forbidden" ? saved.consent : undefined;
}

function writeAnswer(subject: Subject, consent: Consent): void {
  try {
    Deno.mkdirSync(consentFolder(), { recursive: true, mode: 0o700 });
    replaceFile(fileOf(subject), `${JSON.stringify({ version: FORMAT_VERSION, ...subject, consent })}\n`);
  } catch (error) {
    throw new Error(`Your answer could not be saved in ${consentFolder()}: ${reasonOf(error)}`);
  }
}
