import { realPath, stat } from "../system/files.ts";
import { glob } from "../system/glob.ts";

/** Samples, and files that only share a secret's name. */
const HARMLESS =
  /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema)\b[^/]*$|\/(example|sample|template)\.env$|\.(pub|md|[cm]?[jt]s|py|go|rs|rb|lock)$/;

const ENV_FILE = /\/\.env(rc)?([._-][^/]*)?$|\/[^/.][^/]*\.env$|\/\.dev\.vars$/;

const SECRETS = [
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
  /^(\/private)?\/etc\/g?shadow$|^\/proc\/[^/]+\/environ$/,
];

/** Whether a path names a file of environment variables, such as `.env.local`. */
export function isEnvFile(path: string): boolean {
  const name = path.toLowerCase();
  // People also give that name to a virtual environment.
  return ENV_FILE.test(name) && !HARMLESS.test(name) && !stat(path)?.isDirectory;
}

/** Whether a path names the environment of a live system. */
export function isProductionEnv(path: string): boolean {
  return isEnvFile(path) && /[/._-]prod(uction)?\b[^/]*$/i.test(path);
}

/** Whether a path names a file that holds keys or passwords. */
export function isSecret(path: string): boolean {
  const name = path.toLowerCase();
  if (HARMLESS.test(name)) return false;
  return isEnvFile(path) || SECRETS.some((pattern) => pattern.test(name));
}

/** The usual names of secret files that a search pattern asks for. One that takes ordinary files too asks for none. */
export function secretsMatching(pattern: string): string[] {
  const name = pattern.replace(/.*\//, "");
  const matches = glob(name, { braces: true });
  const usual = [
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
  return matches("README.md")
    ? []
    : [...usual.filter(matches), ...isSecret(`/${name}`) && !/[*{]/.test(name) ? [name] : []];
}

/** Whether a path, or what it links to, is a secret or a folder that exists to hold them. */
export function isSecretOrLink(path: string): boolean {
  const folder = /\/(\.ssh|\.aws|\.gnupg|\.kube|\.azure|\.config\/(gcloud|gh))$/i;
  return [...new Set([path, stat(path) ? realPath(path) : path])].some((name) =>
    isSecret(name) || folder.test(name)
  );
}

/** Whether text holds a private key, whatever its file is called. */
export function holdsPrivateKey(text: string): boolean {
  return /^-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----\r?$/m.test(text);
}
