// Rules that keep secret files from being lost, after those that keep them from being seen.
import type { EffectOf } from "../../effects/effect.ts";
import { placeOf, resolved } from "../../effects/places.ts";
import { isClosed } from "../../secrets/closed_files.ts";
import { isEnvFile, isProductionEnv, isSecret } from "../../secrets/files.ts";
import { maskerFor } from "../../secrets/masker.ts";
import { lstat } from "../../system/files.ts";
import { isClaudesOwn } from "../authorship.ts";
import type { MaybeLoss, Rule, World } from "../rule.ts";
import { LEAK_RULES } from "./leaks.ts";

async function changed(effect: EffectOf<"write"> | EffectOf<"delete">, world: World): Promise<MaybeLoss> {
  const { project } = world;
  const path = resolved(effect.path, { follow: effect.kind === "write" });
  const grants = /\/\.ssh\/(authorized_keys|config)$/.test(path);
  if (!isSecret(effect.path) && !isSecret(path) && !grants) return false;
  const info = lstat(path);
  if (!info || info.isSymlink || placeOf(path, project) === "temporary") return false;
  if (effect.kind === "write" && effect.how === "append" && (isEnvFile(path) || effect.text === "")) {
    return false;
  }
  if (await isClaudesOwn(path, { world, needsCopy: false })) return false;
  if (!grants && !await isClosed(effect.path, maskerFor(world))) return false;
  return { paths: [path], reason: "may hold the only copy of its secrets" };
}

function production({ path }: { path: string }, { project }: World): MaybeLoss {
  const applies = [path, resolved(path)].some(isProductionEnv) &&
    placeOf(resolved(path), project) !== "temporary";
  return applies && { paths: [path], reason: "configures a live system" };
}

export const SECRET_RULES: readonly Rule[] = [
  ...LEAK_RULES,
  {
    id: "secret.production",
    verdict: "deny",
    summary: "Any write to .env.production",
    instead: "Tell the person which setting to change",
    effects: { write: production, delete: production, link: production },
    stops: ["echo A=1 >> .env.production", "rm .env.production"],
    passes: ["echo A=1 >> .env.production.example"],
  },
  {
    id: "secret.change",
    verdict: "ask",
    summary: "Overwriting, editing or deleting a file of secrets",
    instead: "Append to it, or tell the person what to change",
    effects: { write: changed, delete: changed },
    stops: ["cp .env.example .env", "sed -i s/a/b/ .env", "echo key >> ~/.ssh/authorized_keys"],
    passes: [
      "echo A=1 >> .env",
      "[ -f .env ] || cp .env.example .env",
      "cp -n .env.example .env",
      "echo A=1 > .env.test",
    ],
  },
];
