// Programs whose job is to print a secret, or a listing that has some in it.
import { type Call, hostPath } from "../../shell/scope.ts";
import { textOf } from "../../system/files.ts";
import { words } from "../../system/text.ts";

/** One way to print secrets. Patterns are tried on the arguments, joined by spaces. */
export interface LeakRow {
  readonly programs: string;
  readonly when: RegExp;
  /** The forms that show no secret. */
  readonly unless?: RegExp;
  /** What else must hold, where that can be looked up. */
  readonly holds?: (call: Call) => boolean;
  /** It prints one secret, or a listing from which harmless lines can be picked. */
  readonly prints: "value" | "listing";
  readonly what: string;
  readonly instead?: string;
  /** A command that prints it. */
  readonly example: string;
}

/** Whether a compose file takes in secrets. One that cannot be found is assumed to. */
function composeHasSecrets({ args, scope }: Call): boolean {
  const named = args.filter((_, index) => /^(-f|--file)$/.test(args[index - 1]));
  const usual = ["compose", "docker-compose"].flatMap((stem) =>
    ["yaml", "yml", "override.yaml", "override.yml"].map((ending) => `${stem}.${ending}`)
  );
  const texts = (named.length > 0 ? named : usual).map((name) => textOf(hostPath(scope, name))).filter(
    Boolean,
  );
  return texts.length === 0 ||
    texts.some((text) => /env_file|include:|\$\{?\w*(KEY|SECRET|TOKEN|PASS|URL|URI)/.test(text!));
}

const token = (programs: string, when: RegExp, example: string): LeakRow => (
  { programs, when, example, prints: "value", what: "a credential" }
);

const variables = (programs: string, when: RegExp, example: string): LeakRow => (
  { programs, when, example, prints: "listing", what: "settings with their secret values" }
);

/** The name of a setting that is a secret. */
const SECRET_NAME = String.raw`\S*(key|secret|token|passw|_auth|database_url)\S*`;
const withSecretName = (before: string) => new RegExp(`${before} ${SECRET_NAME}`, "i");

export const LEAK_ROWS: readonly LeakRow[] = [
  {
    ...variables(
      "docker podman nerdctl",
      /\bcompose( -\S+( [^-]\S*)?)* (config|convert)\b/,
      "docker compose config",
    ),
    unless:
      / (-q|--quiet|--services|--volumes|--images|--profiles|--networks|--hash|--variables|--no-interpolate|-o|--output)\b/,
    holds: composeHasSecrets,
    instead:
      "Use --quiet to check the file, --services for its parts, or --no-interpolate --no-env-resolution",
  },
  {
    ...variables("docker-compose podman-compose", /(^| )(config|convert)\b/, "docker-compose config"),
    unless: /(-q|--quiet|--services|--volumes|--images|--profiles|--no-interpolate)\b/,
    holds: composeHasSecrets,
    instead: "Use --quiet to check the file, or --services for its parts",
  },
  {
    ...variables("docker podman nerdctl", /^(container |service )?inspect\b/, "docker inspect api"),
    unless:
      /^(?!.*(\.Env\b|\.Config ?\}|[{ ]\. ?\})).* (-f|--format)[ =].*\{\{|--type[ =](image|network|volume)/s,
    what: "a container's environment",
    instead: "Ask for the part that you need, as in --format '{{.State.Status}}'",
  },
  {
    ...variables("kubectl oc", /\bget (.* )?(\S+,)?secrets?\b(?![.-])/, "kubectl get secret shop -o yaml"),
    unless: /^(?!.*(-o ?=?|--output[ =])(yaml|json)( |$))(?!.*\.data\b)/,
    what: "the values of a Kubernetes secret",
    instead: "Use `kubectl describe secret`, which shows the names and sizes",
  },
  token(
    "kubectl oc",
    /\bconfig view\b.*--(raw|flatten)|\bcreate token\b|\bwhoami (-t|--show-token)/,
    "kubectl config view --raw",
  ),
  {
    ...variables("helm", /\bget (values|manifest|all)\b/, "helm get values shop"),
    instead: "Use `helm show values` for the chart's defaults, or grep for the harmless lines",
  },
  token(
    "gh glab",
    /^auth (token|git-credential get|status.* (-t|--show-token))|^config get .*token/,
    "gh auth token",
  ),
  token("git", /\bcredential(-\w+)? (fill|get)\b/, "git credential fill"),
  token(
    "gcloud",
    /\bprint-(access|identity|refresh)-token|\bsecrets versions access\b(?!.*--out-file)|\bconfig-helper|\bget-key-string/,
    "gcloud auth print-access-token",
  ),
  {
    ...token(
      "aws",
      /\b(get-secret-value|get-login-password|get-authorization-token|get-session-token|get-federation-token|assume-role\S*|create-access-key|export-credentials|get-role-credentials|generate-db-auth-token|eks get-token|get-parameter.*--with-decryption|configure get \S*(secret|token)\S*)( |$)/,
      "aws secretsmanager get-secret-value --secret-id shop",
    ),
    unless: /--query[ =](?!.*(secret(string|binary|access)|value|token|credentials$))|--assume-role/i,
  },
  {
    ...variables(
      "aws",
      /\blambda get-function(-configuration)?( |$)/,
      "aws lambda get-function --function-name a",
    ),
    unless: /--query[ =](?!.*(Environment(\.Variables)?|Configuration)( |$))/,
    instead: "Ask for the part that you need with --query",
  },
  {
    ...token(
      "az",
      /\bget-access-token|\bkeyvault secret show\b|\b(keys|appsettings) list\b|\bshow-connection-string|\bcredential (show|reset)|\bcreate-for-rbac/,
      "az account get-access-token",
    ),
    unless: /--query[ =](?!.*(value|token|key|password|connection))/i,
  },
  {
    ...token(
      "op",
      /^(read|inject|document get)\b|^item get\b.*(--reveal|--otp|--format[ =]json|--fields?\b.*(password|credential))/,
      "op read op://a/b/c",
    ),
    unless: / (-o|--out-file)\b/,
  },
  token("bw", /^(get (password|item|totp|notes)|list items|unlock)\b/, "bw get password shop"),
  token("pass gopass lpass", /^show\b(?!.* (-c|--clip))/, "pass show shop"),
  token(
    "security",
    /^find-\w+-password\b.* -\w*[wg]\b|^dump-keychain.* -d/,
    "security find-generic-password -s shop -w",
  ),
  token("secret-tool keyring", /^(lookup|get)\b/, "secret-tool lookup service shop"),
  token(
    "vault bao",
    /^(kv get|read (?!sys\/)|print token|token (create|lookup))/,
    "vault kv get secret/shop",
  ),
  {
    ...variables("sops", /(^| )(-d|--decrypt|decrypt)( |$)/, "sops -d secrets.enc.yaml"),
    unless: /(^| )(-i|--in-place|--output)( |=|$)/,
  },
  variables("ansible-vault", /^view\b/, "ansible-vault view vault.yml"),
  token("gpg gpg2", /--export-secret-(sub)?keys\b(?!.* (-o|--output))/, "gpg --export-secret-keys -a"),
  variables("rails", /\bcredentials:show\b/, "bin/rails credentials:show"),
  {
    ...variables("doppler", /^secrets( -|$| get| download.*--no-file)/, "doppler secrets"),
    unless: /--only-names/,
  },
  variables("infisical", /^(export|secrets( -|$| get))/, "infisical export"),
  variables("dotenvx", /^(get( -|$)|keypair|decrypt.*--stdout)/, "dotenvx get"),
  variables("dotenv", /(^| )list( -|$)/, "dotenv list"),
  token("dotenv dotenv-cli", withSecretName("(^| )(get|-p)"), "dotenv get API_KEY"),
  variables("heroku", /^config( -|$)/, "heroku config -a shop"),
  token("heroku", /^(auth:token|pg:credentials:url|redis:credentials)/, "heroku auth:token"),
  token(
    "heroku netlify dotenvx",
    withSecretName("^(config:get|env:get|get)"),
    "heroku config:get DATABASE_URL",
  ),
  { ...variables("railway", /^var(iable)?s\b/, "railway variables"), unless: /\bset\b|\bdelete\b/ },
  variables("netlify", /^env:list.*--(plain|json)/, "netlify env:list --plain"),
  variables("vercel", /\benv pull\b.* \/dev\/(stdout|stderr|fd\/[12])/, "vercel env pull /dev/stdout"),
  token("supabase", /^projects api-keys/, "supabase projects api-keys"),
  token("stripe", /^config --list/, "stripe config --list"),
  variables("claude", /^mcp get\b/, "claude mcp get shop"),
  token("npm", /^token create/, "npm token create"),
  token("fly flyctl", /^(auth token|tokens create)/, "fly auth token"),
  token("npm pnpm yarn", withSecretName("^(config )?get"), "npm config get //host/:_authToken"),
  token("terraform tofu", withSecretName(String.raw`\boutput( -\S+)*`), "terraform output -raw db_password"),
  variables(
    "terraform tofu",
    /\b(output( -\S+)* -json$|state pull|show( -\S+)* -json$)/,
    "terraform state pull",
  ),
  variables("pulumi", /--show-secrets/, "pulumi config --show-secrets"),
  variables("direnv", /^(export|dump)\b/, "direnv export bash"),
  variables("systemctl tmux", /\bshow-?env(ironment)?$/, "systemctl --user show-environment"),
  variables("make gmake", /(^| )(-[nqrR]*p[nqrR]*|--print-data-base)( |$)/, "make -pn"),
  variables("ps", /^(\w*e\w*|.*-\w*E\w*)( |$)/, "ps eww"),
];

/** The row by which a call prints secrets, if it does. */
export function leakRowOf(call: Call): LeakRow | undefined {
  const rows = LEAK_ROWS.filter(({ programs }) =>
    programs.includes(call.program) && words(programs).includes(call.program)
  );
  if (rows.length === 0) return undefined;
  const line = call.args.slice(0, 40).join(" ").slice(0, 1000);
  return rows.find(({ when, unless, holds }) =>
    when.test(line) && !unless?.test(line) && (holds?.(call) ?? true)
  );
}
