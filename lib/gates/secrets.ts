// The secrets that a commit would add.
import { sectionOf } from "../config/config.ts";
import { globRoot, isSelected } from "../config/selection.ts";
import type { Context } from "../core/hook.ts";
import { git } from "../git/git.ts";
import { isDoubtful, isEnvFile, isSecret } from "../secrets/files.ts";
import { type Masker, maskerFor } from "../secrets/masker.ts";
import type { SecretMatch } from "../secrets/shapes.ts";
import { below, shown } from "../system/paths.ts";

/** One file of a commit. A binary or oversized file has no texts. */
interface CommittedFile {
  readonly path: string;
  readonly added: boolean;
  readonly befores?: readonly string[];
  readonly after?: string;
}

/** A secret in a commit. Its text never repeats the value. */
export interface CommittedSecret {
  readonly path: string;
  readonly line?: number;
  readonly text: string;
  readonly verdict: "refuse" | "ask";
}

interface AddedSecret extends SecretMatch {
  readonly value: string;
  readonly line: number;
}

const TEST_OR_EXAMPLE =
  /(^|[/._-])(tests?|testing|specs?|e2e|fixtures?|testdata|mocks?|snapshots?|examples?|samples?|demos?|docs?|stories|conftest)([/._-]|$)|Tests?[./]|\.(md|mdx|rst)$/;

/** The secret files, known values, tokens and likely credentials that these files of a commit add. */
export async function secretsIn(
  files: readonly CommittedFile[],
  { context, root }: { context: Omit<Context, "event">; root: string },
): Promise<CommittedSecret[]> {
  const { exclude } = sectionOf(context.configs, "commit-gate");
  const found: CommittedSecret[] = [];
  for (const file of files) {
    const { path } = file;
    const name = shown(path, context.cwd);
    const isNewSecretFile = file.added && isSecret(path) && !isDoubtful(path);
    const isExcluded = !isSelected(path, { exclude, root: globRoot(path, context) });
    if (isNewSecretFile && (!isExcluded || isEnvFile(path))) {
      const text =
        `${name}: a secret file is being added. Leave it out of the commit, and add it to .gitignore.`;
      found.push({ path, text, verdict: "refuse" });
      continue;
    }
    const added = isExcluded ? [] : secretsAddedTo(file, maskerFor(context).including(path));
    const inHead = await valuesInHead(added.filter(({ evidence }) => evidence !== "guess"), root);
    for (const secret of added) {
      // What the repository has already, in a fixture or as a default, is not given away by one more copy.
      const isSure = secret.evidence !== "guess" && !inHead.has(secret.value);
      if (!isSure && TEST_OR_EXAMPLE.test(below(root, path) ?? path)) continue;
      const text = `${name}:${secret.line}: ${described(secret)}. Read it from the environment instead.`;
      found.push({ path, line: secret.line, text, verdict: isSure ? "refuse" : "ask" });
    }
  }
  return found;
}

/** The secrets that no earlier version of a file had. Of a private key, only the first line counts. */
function secretsAddedTo({ befores = [], after = "" }: CommittedFile, masker: Masker): AddedSecret[] {
  const added: AddedSecret[] = [];
  let line = 1;
  let previous: SecretMatch | undefined;
  for (const match of masker.find(after)) {
    const between = after.slice(previous?.start ?? 0, match.start);
    line += between.split("\n").length - 1;
    const continuesKey = previous?.name === match.name && /^[\w+/=]+(\s|\\[rn])+$/.test(between);
    previous = match;
    const value = after.slice(match.start, match.end);
    if (continuesKey || befores.some((before) => before.includes(value))) continue;
    added.push({ ...match, value, line });
  }
  return added;
}

/** Those of some values that a file in HEAD holds. They go to git on stdin, where no process list shows them. */
async function valuesInHead(secrets: readonly AddedSecret[], root: string): Promise<Set<string>> {
  if (secrets.length === 0) return new Set();
  const input = secrets.map(({ value }) => `${value.split("\n")[0]}\n`).join("");
  const args = ["grep", "--no-color", "--no-line-number", "--no-column", "-FIoh", "-f", "-", "HEAD"];
  const result = await git(root, args, { input, tolerate: 1 }).catch(() => undefined);
  return new Set(result?.stdout.split("\n"));
}

function described({ evidence, name }: SecretMatch): string {
  if (evidence === "value") return `the value of ${name} is being added`;
  return evidence === "format"
    ? `a secret (${name}) is being added`
    : `this looks like a credential (${name})`;
}
