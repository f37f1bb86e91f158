// Which files hold secrets, as far as their names tell.
import { realPath, stat } from "../system/files.ts";
import { stateFolder } from "../system/folders.ts";
import { glob } from "../system/glob.ts";
import { memoized } from "../system/memoized.ts";
import { contains } from "../system/paths.ts";

/** Samples, and files that only share a secret's name. */
const HARMLESS =
  /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema)\b[^/]*$|\/(example|sample|template)\.env$|\.(pub|md|[cm]?[jt]s|py|go|rs|rb|lock)$/;

const ENV_FILE = /\/\.env(rc)?([._-][^/]*)?$|\/[^/.][^/]*\.env$|\/\.dev\.vars$/;

const SECRET_FILES = [
  /\/id_(rsa|dsa|ecdsa|ed25519)[^/]*$/,
  /\/\.ssh\/(?!known_hosts|authorized_keys|config|allowed_signers|agent)[^/]+$/,
  /\/ssh_host_\w+_key$/,
  /[^/]\.(key|p12|pfx|ppk|jks|keystore|kdbx)$/,
  /\/[^/]*(key|priv|secret)[^/]*(?<!pub(lic)?[._-]?(key)?)\.pem$/,
  /\/\.(netrc|git-credentials|pgpass|my\.cnf|pypirc|vault-token|s3cfg|boto)$|\/_netrc$/,
  /\/\.aws\/(credentials|sso\/cache\/[^/]+)$/,
  /\/\.kube\/config$|\/\.docker\/config\.json$|\/(gh|github cli)\/hosts\.yml$/,
  /\/gcloud\/([^/]*(credentials|tokens)[^/]*|legacy_credentials\/.+)$|\/\.azure\/[^/]*token[^/]*$/,
  /\/\.(cargo|gem)\/credentials(\.toml)?$|\/\.gnupg\/(private-keys-v1\.d\/.+|secring\.gpg)$/,
  /\/\.?credentials(\.tfrc)?\.json$|\/(service[_-]?account|client_secret)[^/]*\.json$/,
  /\/\.codex\/auth\.json$|\/\.gemini\/oauth_creds\.json$|\/\.cache\/huggingface\/token$/,
  /^(\/private)?\/etc\/g?shadow$|^\/proc\/[^/]+\/environ$/,
];

/** Files that hold a credential in one project and plain settings in the next. */
const DOUBTFUL_FILES = [
  /\/\.(envrc|npmrc|yarnrc(\.yml)?|terraformrc|secrets)$|\.tf(vars|state)(\.json|\.backup)?$|\.pem$/,
  /\/\.(bashrc|bash_profile|profile|zshrc|zshenv|zprofile)$|\/config\.fish$|_history$/,
  /\/(\.claude|\.?mcp|auth|settings\.local|local\.settings)\.json$|\/kubeconfig[^/]*$/,
  /(service[_-]?account|client_secret|adminsdk)[^/]*\.json$|\/credentials\.json$/,
  /[/._-](secrets?|credentials)\.(json|ya?ml|toml|ini|txt|properties)$/,
  /\/\.?secrets\/[^/.]+(\.(json|ya?ml|toml|txt))?$/,
];

const SECRET_FOLDER = /\/(\.ssh|\.aws|\.gnupg|\.kube|\.azure|\.config\/(gcloud|gh)|\.?secrets)$/;

const isSecretName = anyOf(SECRET_FILES);
const isDoubtfulName = anyOf(DOUBTFUL_FILES);

/** One pattern for many, since every file of a project may be tested. */
function anyOf(patterns: readonly RegExp[]): (name: string) => boolean {
  let combined: RegExp | undefined;
  return (name) => (combined ??= new RegExp(patterns.map(({ source }) => source).join("|"))).test(name);
}

/**
 * A path in lower case, and as Windows opens it: without a stream (`.env::$DATA`), a drive's own folder
 * (`C:.env`), or dots and spaces at the end of a name.
 */
function spellingsOf(path: string): string[] {
  const name = path.toLowerCase();
  if (!/:(?!\/)|[. ](\/|$)/.test(name)) return [name];
  const parts = name.split("/").map((part) => part.replace(/^[a-z]:(?=[^:$])/, "").replace(/:.+/, ""));
  return [name, parts.map((part) => part.replace(/(?<=[^. ])[. ]+$/, "")).join("/")];
}

/** Whether a spelling of a path passes a test, and is no sample's. */
function isNamed(path: string, test: (name: string) => boolean): boolean {
  return spellingsOf(path).some((name) => test(name) && !HARMLESS.test(name));
}

/** Whether a path names a file of environment variables, such as `.env.local`. */
export function isEnvFile(path: string): boolean {
  // People also give that name to a virtual environment.
  return isNamed(path, (name) => ENV_FILE.test(name)) && !stat(path)?.isDirectory;
}

/** Whether a path names the environment of a live system. */
export function isProductionEnv(path: string): boolean {
  return isEnvFile(path) && /[/._-]prod(uction)?\b[^/]*$/i.test(path);
}

/** Whether a path names a file that is kept for keys or passwords. */
export function isSecret(path: string): boolean {
  return isEnvFile(path) || isNamed(path, isSecretName);
}

/** Whether only a file's content can tell if it holds a secret, as with `.npmrc`. */
export function isDoubtful(path: string): boolean {
  return isNamed(path, isDoubtfulName) && !(/\.pem$/i.test(path) && isSecret(path));
}

/** Whether a path names a secret file or a doubtful one. */
export function mayHoldSecrets(path: string): boolean {
  return isSecret(path) || isDoubtful(path);
}

const stateFolders = memoized((_: void) => [stateFolder(), realPath(stateFolder())]);

/** Whether a path lies in Tenter's state folder, whose checkpoints hold copies of secret files. */
export function isInStateFolder(path: string): boolean {
  return stateFolders().some((folder) => contains(folder, path));
}

/**
 * The path under which a file or folder may hold secrets: its own, or that of what it links to. Resolving also
 * turns a short Windows name such as `ENV~1` into the long one.
 */
export function secretBehind(path: string): string | undefined {
  const isSuspect = (name: string) =>
    mayHoldSecrets(name) || isInStateFolder(name) || isNamed(name, (name) => SECRET_FOLDER.test(name));
  const real = stat(path) ? realPath(path) : path;
  if (real !== path && isSuspect(real) && (isSecret(real) || !isSecret(path))) return real;
  return isSuspect(path) ? path : undefined;
}

const USUAL_NAMES = [
  ".env",
  ".env.local",
  ".env.production",
  "prod.env",
  "id_rsa",
  "id_ed25519",
  "private.pem",
  "server.key",
  ".netrc",
];

/** The usual names of secret files that a search pattern asks for. One that takes ordinary files too asks for none. */
export function secretsMatching(pattern: string): string[] {
  const name = pattern.replace(/.*\//, "");
  const matches = glob(name, { braces: true });
  if (matches("README.md")) return [];
  const usual = USUAL_NAMES.filter((usualName) => matches(usualName));
  return isSecret(`/${name}`) && !/[*{]/.test(name) ? [...usual, name] : usual;
}
