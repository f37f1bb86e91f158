// What config protects, and Tenter's own switches.
import { globRoot } from "../../config/selection.ts";
import { assigned, type Call } from "../../shell/scope.ts";
import { lstat } from "../../system/files.ts";
import { claudeFolder, managedFolder, stateFolder } from "../../system/folders.ts";
import { holdsCovered } from "../../system/glob.ts";
import { memoized } from "../../system/memoized.ts";
import { absolute, contains, portable } from "../../system/paths.ts";
import type { EffectOf, OnFile } from "../../effects/effect.ts";
import { named, resolved } from "../../effects/places.ts";
import type { Loss, Rule, World } from "../rule.ts";

type Touch = OnFile | EffectOf<"discard" | "unstage">;

const switchesOf = memoized(({ project, configs }: World): string[] => {
  const folders = [claudeFolder(), ...[project.start, ...project.trees].map((tree) => `${tree}/.claude`)];
  const files = folders.flatMap((folder) =>
    ["settings.json", "settings.local.json", "tenter.jsonc"].map((name) => `${folder}/${name}`)
  );
  const paths = [...files, ...configs.paths, managedFolder(), stateFolder(), portable(Deno.execPath())];
  return [...new Set(paths.flatMap((path) => [resolved(path, { follow: false }), resolved(path)]))];
});

/** The paths that an effect changes: by their own name and through links, or all that `find` matches. */
function touched(effect: Touch): string[] {
  if ("pathspecs" in effect) {
    const changes = effect.kind === "discard" ? !effect.unlessCommit : effect.drop;
    return changes
      ? effect.pathspecs.filter((spec) => spec !== ".").map((spec) => resolved(absolute(effect.cwd, spec)))
      : [];
  }
  if (effect.onlyCaches) return [];
  return effect.select?.() ??
    [resolved(effect.path, { follow: false }), ...effect.kind === "write" ? [resolved(effect.path)] : []];
}

const takesFolders = (effect: Touch) =>
  "pathspecs" in effect || effect.kind === "move" || (effect.kind === "delete" && effect.recursive);

function switched(effect: Touch, world: World): Loss {
  // Only a deletion in the project is worth a search of the disk.
  const searches = "select" in effect && effect.select;
  if (searches && !(effect.kind === "delete" && contains(world.project.root, effect.path))) return false;
  const hit = touched(effect).find((path) =>
    switchesOf(world).some((own) =>
      contains(own, path) || (takesFolders(effect) && contains(path, own) && lstat(own))
    )
  );
  return hit !== undefined && `${named(hit, world.cwd)} decides which hooks run and what they stop`;
}

function guarded(effect: Touch, world: World): Loss {
  const globs = world.policy.protected;
  if (globs.length === 0) return false;
  const hit = touched(effect).find((path) =>
    holdsCovered(path, { globs, root: globRoot(path, world), deep: takesFolders(effect) })
  );
  return hit !== undefined && `${named(hit, world.cwd)} is protected by Tenter's config`;
}

function switchesHooksOff({ program, args, scope, stdin }: Call): boolean {
  const skips = assigned(scope, "TENTER_SKIP") !== undefined;
  if (program === "claude") return skips || args.some((arg) => arg.includes("disableAllHooks"));
  if (program === "export") return skips;
  const writesProfile = /^(>>?|tee)$/.test(program) && /(rc|profile|env)$/.test(args.at(-1) ?? "");
  return writesProfile && stdin.includes("TENTER_SKIP=");
}

function onAnyChange(check: (effect: Touch, world: World) => Loss): Rule["effects"] {
  return { write: check, delete: check, move: check, link: check, discard: check, unstage: check };
}

export const SELF_RULES: readonly Rule[] = [
  {
    id: "files.protected",
    verdict: "deny",
    summary: "Changing or deleting a path that config protects",
    instead: "Ask the person to make this change",
    effects: onAnyChange(guarded),
    stops: [
      "rm -r assets",
      "echo x >> assets/golden/a.txt",
      "mv assets/golden old",
      "git rm -r assets",
      "npx prettier --write assets/golden/a.txt",
      "find assets -name '*.txt' -exec sed -i s/a/b/ {} +",
    ],
    passes: [
      "cat assets/golden/a.txt",
      "rm tests/test_app.py",
      "git rm --cached README.md",
      "ruff format --config assets/golden/a.txt src",
      "black --extend-exclude assets/golden --force-exclude assets/golden .",
      "npx eslint --fix --ignore-pattern assets/golden .",
      "isort --skip assets/golden .",
      "patch README.md assets/golden/a.txt",
    ],
  },
  {
    id: "self.settings",
    verdict: "ask",
    summary: "Changing Tenter's config, state or binary, or the hook settings",
    instead: "Tell the person what to change, and why",
    effects: { ...onAnyChange(switched), permissions: switched },
    stops: [
      "echo {} > .claude/settings.json",
      "sed -i s/a/b/ .claude/tenter.jsonc",
      "rm -r .claude",
      "echo {} > ~/.claude/settings.json",
    ],
    passes: ["cat .claude/tenter.jsonc", "echo x > .claude/notes.md"],
  },
  {
    id: "self.disable",
    verdict: "ask",
    summary: "It switches Tenter or the hooks off",
    instead: "Tell the person which rule is in the way",
    commands: [
      "tenter uninstall",
      "tenter install --without|--check-only",
      "claude plugins? disable|uninstall|remove tenter.*|--all",
      "claude config set|remove|rm ... disableAllHooks|hooks",
      "claude --bare",
      "pkill|killall ... .*tenter.*",
    ],
    call: (call) => switchesHooksOff(call) && "it switches hooks off",
    stops: [
      "tenter uninstall",
      "TENTER_SKIP=bash-guard claude -p hi",
      "echo 'export TENTER_SKIP=bash-guard' >> ~/.bashrc",
    ],
    passes: [
      "tenter doctor",
      "tenter explain 'rm -rf /'",
      "tenter uninstall --dry-run",
      "grep TENTER_SKIP README.md",
    ],
  },
];
