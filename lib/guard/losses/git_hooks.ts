// The checks that would be lost if a git hook did not run.
import { basename } from "@std/path/posix";
import type { EffectOf } from "../../effects/effect.ts";
import { resolved } from "../../effects/places.ts";
import { hooksFolderOf, type InstalledHook, installedHooksIn } from "../../git/installed_hooks.ts";
import { repositoryOf } from "../../git/repository.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import { absolute, parentOf } from "../../system/paths.ts";
import type { MaybeLoss, World } from "../rule.ts";
import { inRepository } from "./in_repository.ts";

/** A variable switches off only the hooks of the manager that reads it. */
const SWITCHES: readonly (readonly [variable: RegExp, manager: InstalledHook["manager"]])[] = [
  [/^HUSKY/, "husky"],
  [/^LEFTHOOK/, "lefthook"],
  [/^(PREK_)?SKIP=/, "pre-commit"],
];

const CHECKING_HOOKS = ["pre-commit", "commit-msg", "pre-merge-commit", "pre-push", "pre-rebase"];

export const lossOfSkippedHooks = inRepository<EffectOf<"skip-hooks">>(
  async ({ hooks, how, hooksPath }, { root }) => {
    const folder = await hooksFolderOf(root);
    const newFolder = hooksPath === ""
      ? `${repositoryOf(root)!.commonDir}/hooks`
      : hooksPath && absolute(root, hooksPath);
    if (newFolder && resolved(newFolder) === resolved(folder)) return false;
    const manager = SWITCHES.find(([variable]) => variable.test(how))?.[1];
    const skipped = installedHooksIn(folder, hooks).filter((hook) => !manager || hook.manager === manager);
    return skipped.length > 0 && {
      paths: skipped.map(({ path }) => path),
      reason: `would not run, because of ${how}`,
    };
  },
);

/** `pre-commit uninstall` and its kin. */
export function lossOfUninstall(
  { program, args, scope }: Call,
  world: World,
): MaybeLoss | Promise<MaybeLoss> {
  if (!/^(pre-commit|prek|lefthook|husky)$/.test(program) || args[0] !== "uninstall") return false;
  const how = `${program} uninstall`;
  return lossOfSkippedHooks(
    { kind: "skip-hooks", cwd: hostPath(scope, "."), hooks: CHECKING_HOOKS, how },
    world,
  );
}

/** Git passes over a hook in `.git/hooks` once it is gone, emptied, replaced or no longer executable. */
export function lossOfChangedHook(
  effect: EffectOf<"write" | "permissions" | "delete" | "move">,
  _: World,
  call?: Call,
): MaybeLoss {
  const { path } = effect;
  if (effect.kind === "write" && (effect.how === "append" || effect.how === "edit")) return false;
  const takesExecute = (arg: string) => /^[ugoa]*-[rw]*x|^0?[0246][0-7]{2}$/.test(arg);
  if (effect.kind === "permissions" && !call?.args.some(takesExecute)) return false;
  return isInstalledHook(path) && { paths: [path], reason: "would no longer run" };
}

/** Whether a path is that of a hook in `.git/hooks` that git would run. */
export function isInstalledHook(path: string): boolean {
  return path.includes("/.git/hooks/") && !path.endsWith(".sample") &&
    installedHooksIn(parentOf(path), [basename(path)]).length > 0;
}
