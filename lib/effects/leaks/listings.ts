// Secret files and environments as marked lines.
import { isEnvFile } from "../../secrets/files.ts";
import { variablesIn } from "../../secrets/known_values.ts";
import { isKnown, REMOTE } from "../../shell/markers.ts";
import { assigned, hostPath, type Scope } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import { memoized } from "../../system/memoized.ts";
import { words } from "../../system/text.ts";
import { markFor, marksIn, SOME_VALUE, variableMark } from "./marks.ts";
import type { Revealed } from "./revealed.ts";

/** A larger file is not followed line by line, and so stays closed whatever filters it. */
const MAX_BYTES = 200_000;

/** What an environment that cannot be looked at is taken to hold. */
const USUAL_SECRETS = words(`
  DATABASE_URL REDIS_URL MONGODB_URI API_KEY SECRET_KEY JWT_SECRET SESSION_SECRET AUTH_TOKEN DB_PASSWORD SMTP_PASSWORD
  POSTGRES_PASSWORD MYSQL_ROOT_PASSWORD AWS_SECRET_ACCESS_KEY GITHUB_TOKEN OPENAI_API_KEY STRIPE_SECRET_KEY`);

const ENVIRONMENT = {
  kind: "output",
  what: "the whole environment",
  instead: "List the names with `env | cut -d= -f1`, or print the harmless variables that you need",
} as const;

function joined(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** The text of a file on this machine, unless it is too large to follow. */
export const followedText = memoized((path: string): string | undefined => {
  const isHere = isKnown(path) && !path.startsWith(REMOTE) && !path.startsWith("/proc/");
  return isHere ? textOf(path, MAX_BYTES) : undefined;
});

/** A secret file, as `cat` prints it. */
export function fileListing(path: string): string {
  const heading = markFor({ kind: "file", path });
  const text = followedText(path);
  if (text === undefined) {
    return joined([heading, ...usualLines((name) => ({ kind: "variable", name, path }))]);
  }
  const isEnv = isEnvFile(path);
  const lines = text.split(/\r?\n/).filter(Boolean).map((line) => {
    const [variable] = isEnv && /^(export )?\s*[A-Z_][\w.]*\s*=(?!=)/.test(line) ? variablesIn(line) : [];
    return variable ? variableMark({ kind: "variable", ...variable, path }, line) : lineMark(line, path);
  });
  return joined([heading, ...lines]);
}

/** A mark for a line of a file. What follows its last name is taken to be its value. */
export function lineMark(line: string, path: string): string {
  const value = /=[ "']*([^=\s].*?)["',\s]*$/.exec(line.slice(0, 5000))?.[1] ??
    line.replace(/^\s*"?[\w.-]+"?: /, "");
  return markFor({ kind: "text", text: line, secret: value, revealed: { kind: "line", value: line, path } });
}

function usualLines(revealedAs: (name: string) => Revealed, more: readonly string[] = []): string[] {
  return [...USUAL_SECRETS, ...more].map((name) =>
    markFor({ kind: "text", text: `${name}=${SOME_VALUE}`, secret: SOME_VALUE, revealed: revealedAs(name) })
  );
}

/** The output of a program that lists variables with their values, such as a container's or a hosted app's. */
export function unseenListing(revealed: Revealed, cwd: string): string {
  const own = variablesIn(followedText(`${cwd}/.env`) ?? "").map(({ name }) => name);
  const lines = usualLines((name) => ({ kind: "variable", name }), own);
  return joined([markFor({ kind: "listing", revealed }), ...lines]);
}

/** The environment of a call, as `env` prints it. With `isLoaded`, a program has added variables to it. */
export function environmentListing(scope: Scope, { isLoaded }: { isLoaded: boolean }): string {
  if (scope.elsewhere) return unseenListing(ENVIRONMENT, Deno.cwd());
  const names = new Set(Object.keys(Deno.env.toObject()));
  for (let binding = scope.bindings; binding; binding = binding.older) names.add(binding.name);
  const lines = [...names].map((name) => {
    const [value = ""] = assigned(scope, name) ?? [Deno.env.get(name)];
    const isPlain = marksIn(value).length === 0 && isKnown(value);
    return isPlain ? variableMark({ kind: "variable", name, value }, `${name}=${value}`) : `${name}=${value}`;
  });
  const heading = isLoaded
    ? unseenListing(ENVIRONMENT, hostPath(scope, "."))
    : joined([markFor({ kind: "listing", revealed: ENVIRONMENT })]);
  return heading + joined(lines);
}
