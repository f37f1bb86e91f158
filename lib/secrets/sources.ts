// Where secret values are kept: the project's secret files and the person's credential files.
import { entriesOf } from "../system/files.ts";
import { claudeFolder, homeFolder } from "../system/folders.ts";
import { memoized } from "../system/memoized.ts";
import { ancestry, contains } from "../system/paths.ts";
import { words } from "../system/text.ts";
import { mayHoldSecrets } from "./files.ts";

/** The search runs after most calls, so in a large project it ends here. Shallow folders come first. */
const MAX_ENTRIES = 4_000;
const MAX_DEPTH = 5;

/** Installed, built or cached: what is in there is not the project's. */
const NOT_OWN =
  /^(node_modules|vendor|\.?venv|site-packages|__pycache__|dist|build|target|coverage|Pods|worktrees|\.(?!config$|secrets?$|envs?$|devcontainer$|docker$|streamlit$|vercel$|claude$|cursor$|vscode$|kamal$).*)$/;

/** These may have a secret file of their own, but the many folders below them hold only code and assets. */
const CODE =
  /^(src|lib|tests?|__tests__|spec|docs?|public|static|assets|templates|locales?|migrations|fixtures|testdata|examples?)$/;

const CODE_OR_PICTURE =
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|php|vue|svelte|mdx?|html|s?css|svg|png|jpe?g|webp)$/;

const IN_HOME = words(`
  .aws/credentials .netrc _netrc .git-credentials .pgpass .my.cnf .pypirc .npmrc .yarnrc.yml .vault-token .s3cfg .boto
  .kube/config .docker/config.json .config/gh/hosts.yml .config/glab-cli/config.yml .cargo/credentials.toml
  .config/gcloud/application_default_credentials.json .gem/credentials .terraform.d/credentials.tfrc.json
  .cache/huggingface/token .claude.json .codex/auth.json .gemini/oauth_creds.json .gemini/.env .env .secrets
  .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .ssh/id_rsa .ssh/id_ecdsa .ssh/id_ed25519`);

/** The files in and below a folder whose names say that they may hold secrets. */
export const secretFilesBelow = memoized((top: string): string[] => {
  const files: string[] = [];
  // The home folder is no project, and has too much in it.
  const folders = [{ path: top, depth: contains(top, homeFolder()) ? MAX_DEPTH : 0 }];
  let seen = 0;
  for (const { path, depth } of folders) {
    if (seen > MAX_ENTRIES) break;
    const entries = entriesOf(path);
    // One folder of data or pictures must not use up the search.
    seen += 5 + Math.min(entries.length, 100);
    for (const { name, isDirectory } of entries) {
      const child = `${path}/${name}`;
      if (!isDirectory && !CODE_OR_PICTURE.test(name) && mayHoldSecrets(child)) files.push(child);
      if (isDirectory && depth < MAX_DEPTH && !NOT_OWN.test(name)) {
        folders.push({ path: child, depth: CODE.test(name) ? MAX_DEPTH : depth + 1 });
      }
    }
  }
  return files;
});

/** Every file that secret values are learnt from. Some of them may not exist. */
export function secretFilesFor({ roots, cwd }: { roots: readonly string[]; cwd: string }): string[] {
  // Programs look for `.env` from their folder upwards, however deep that is.
  const upwards = ancestry(cwd).flatMap((folder) => [`${folder}/.env`, `${folder}/.env.local`]);
  const personal = [
    ...IN_HOME.map((path) => `${homeFolder()}/${path}`),
    ...[".credentials.json", "settings.json"].map((name) => `${claudeFolder()}/${name}`),
  ];
  return [...new Set([...roots.flatMap(secretFilesBelow), ...upwards, ...personal])];
}
