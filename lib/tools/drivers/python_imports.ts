// What is safe to do to a Python file's imports while the change that it belongs to is half done.
import { stat } from "../../system/files.ts";
import { words } from "../../system/text.ts";
import { pythonRoot, requiresPackage } from "../python_project.ts";
import type { Finding, Source } from "../tool.ts";

/** Standard modules whose import does nothing. Ruff's "safe" fix also deletes fixtures and registrations. */
const PLAIN_MODULES = words(`
  abc argparse array ast asyncio base64 bisect calendar collections concurrent configparser contextlib
  contextvars copy csv dataclasses datetime decimal difflib enum errno fnmatch fractions functools getpass glob
  gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json logging math mimetypes
  multiprocessing numbers operator os pathlib pickle platform pprint queue random re secrets shlex shutil signal
  socket sqlite3 stat statistics string struct subprocess sys tarfile tempfile textwrap threading time tomllib
  traceback types typing unicodedata unittest urllib uuid warnings weakref zipfile zlib zoneinfo`);

/** Whether importing a module is known to do nothing. */
export function isPlainModule(module: string): boolean {
  return PLAIN_MODULES.includes(module.split(".")[0]);
}

/**
 * Ruff sorts a module that does not exist yet, as when a test is written first, among other people's packages.
 * Once it exists, that order is wrong. This tells whether sorting a block would move such a module.
 */
export async function sortsMissingModule(
  { line, endLine, fix }: Finding,
  { path, text }: Source,
): Promise<boolean> {
  const root = pythonRoot(path);
  const isOwn = (module: string) =>
    [root, `${root}/src`].map((folder) => `${folder}/${module.replaceAll(".", "/")}`)
      .some((base) => stat(base) ?? stat(`${base}.py`) ?? stat(`${base}.pyi`));
  const written = groupsIn(text.split("\n").slice(line - 1, endLine).join("\n"));
  const sorted = groupsIn(fix?.[0]?.text ?? "");
  for (const [module, group] of written) {
    const [top] = module.split(".");
    if (isOwn(module)) continue;
    if (isOwn(top)) return true;
    const joinsEarlierGroup = [...written].some(([other, earlier]) =>
      earlier < group && sorted.get(other) === sorted.get(module)
    );
    if (joinsEarlierGroup && !await requiresPackage(root, top)) return true;
  }
  return false;
}

/** For each module in a block of imports, the number of the group between blank lines that it is in. */
function groupsIn(block: string): Map<string, number> {
  const groups = new Map<string, number>();
  block.split(/\n\s*\n/).forEach((group, index) => {
    for (const [, module] of group.matchAll(/^\s*(?:from|import) +(\w[\w.]*)/gm)) {
      if (!isPlainModule(module) && module !== "__future__") groups.set(module, index);
    }
  });
  return groups;
}
