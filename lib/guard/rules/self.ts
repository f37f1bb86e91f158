// What config protects, and Tenter's own switches.
import { hookFiles } from "../../agents/hook_files.ts";
import { globRoot } from "../../config/selection.ts";
import type { EffectOf, OnFile } from "../../effects/effect.ts";
import { resolved } from "../../effects/places.ts";
import { isKnown } from "../../shell/markers.ts";
import { assigned, type Call } from "../../shell/scope.ts";
import { lstat } from "../../system/files.ts";
import { claudeFolder, stateFolder } from "../../system/folders.ts";
import { holdsCovered } from "../../system/glob.ts";
import { memoized } from "../../system/memoized.ts";
import { absolute, contains, isAbsolute, parentOf, portable } from "../../system/paths.ts";
import type { MaybeLoss, Rule, World } from "../rule.ts";

type Touch = OnFile | EffectOf<"discard" | "unstage">;

/** A path that an effect changes, and whether it changes all that is in it too. */
interface Touched {
  readonly path: string;
  readonly deep: boolean;
}

/** The files and folders that decide which hooks run and what they stop, by their own names and their real ones. */
const switchesOf = memoized((project: World["project"]) =>
  memoized((configs: World["configs"]): string[] => {
    const roots = [...new Set([project.start, ...project.trees])];
    const configFiles = [claudeFolder(), ...roots.map((root) => `${root}/.claude`)].map((folder) =>
      `${folder}/tenter.jsonc`
    );
    const paths = [
      ...hookFiles(roots),
      ...configFiles,
      ...configs.paths,
      stateFolder(),
      portable(Deno.execPath()),
    ];
    return [...new Set(paths.flatMap((path) => [resolved(path, { follow: false }), resolved(path)]))];
  })
);

/** The paths that an effect changes: by their own name and through links, or all that `find` matches. */
function touchedBy(effect: Touch): Touched[] {
  if ("pathspecs" in effect) {
    const changesFiles = effect.kind === "discard" ? !effect.unlessCommit : effect.drop;
    const named = changesFiles ? effect.pathspecs.filter((spec) => spec !== ".") : [];
    return named.map((spec) => ({ path: resolved(absolute(effect.cwd, spec)), deep: true }));
  }
  if (effect.onlyCaches) return [];
  const deep = effect.kind === "move" || (effect.kind === "delete" && effect.recursive);
  if (effect.select) {
    // A search that cannot be finished may match anything in its folder.
    return effect.select()?.map((path) => ({ path, deep })) ??
      [{ path: resolved(parentOf(effect.path)), deep: true }];
  }
  const paths = [
    resolved(effect.path, { follow: false }),
    ...effect.kind === "write" ? [resolved(effect.path)] : [],
  ];
  return paths.map((path) => ({ path, deep }));
}

function lossOfSwitch(effect: Touch, { project, configs }: World): MaybeLoss {
  // Only a deletion in the project is worth a search of the disk.
  const searches = "select" in effect && effect.select;
  if (searches && !(effect.kind === "delete" && contains(project.root, effect.path))) return false;
  const hit = touchedBy(effect).find(({ path, deep }) =>
    switchesOf(project)(configs).some((own) =>
      contains(own, path) || (deep && contains(path, own) && lstat(own))
    )
  );
  return hit &&
    { paths: [hit.path], reason: "decides which hooks run and what they stop", isGuess: !isKnown(hit.path) };
}

function lossOfProtected(effect: Touch, world: World): MaybeLoss {
  const globs = world.policy.protected;
  if (globs.length === 0) return false;
  // Only these folders can hold what the globs match, so only they are searched.
  const tops = [
    ...world.project.trees,
    ...globs.filter((glob) => isAbsolute(glob)).map(folderBeforeWildcard),
  ];
  const hit = touchedBy(effect).find(({ path, deep }) => {
    const starts = tops.some((top) => contains(top, path))
      ? [path]
      : tops.filter((top) => deep && contains(path, top));
    return starts.some((start) => holdsCovered(start, { globs, root: globRoot(start, world), deep }));
  });
  return hit && { paths: [hit.path], reason: "is protected by Tenter's config" };
}

function folderBeforeWildcard(glob: string): string {
  return glob.replace(/\/[^/]*[*?[{(].*|\/+$/s, "") || "/";
}

function switchesHooksOff({ program, args, scope, stdin }: Call): boolean {
  const skips = assigned(scope, "TENTER_SKIP") !== undefined;
  if (program === "claude") return skips || args.some((arg) => arg.includes("disableAllHooks"));
  if (program === "export") return skips;
  const writesProfile = /^(>>?|tee)$/.test(program) && /(rc|profile|env)$/.test(args.at(-1) ?? "");
  return writesProfile && stdin.includes("TENTER_SKIP=");
}

function onAnyChange(check: (effect: Touch, world: World) => MaybeLoss): Rule["effects"] {
  return { write: check, delete: check, move: check, link: check, discard: check, unstage: check };
}

export const SELF_RULES: readonly Rule[] = [
  {
    id: "files.protected",
    verdict: "deny",
    summary: "Changing or deleting a path that config protects",
    instead: "Ask the person to make this change",
    effects: onAnyChange(lossOfProtected),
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
    summary: "Changing Tenter's config, state or binary, or any coding agent's hook settings",
    instead: "Tell the person what to change, and why",
    effects: { ...onAnyChange(lossOfSwitch), permissions: lossOfSwitch },
    stops: [
      "echo {} > .claude/settings.json",
      "sed -i s/a/b/ .claude/tenter.jsonc",
      "rm -r .claude",
      "echo {} > ~/.claude/settings.json",
      "echo {} > .codex/hooks.json",
      "sed -i s/a/b/ ~/.gemini/settings.json",
      "rm .github/hooks/tenter.json",
    ],
    passes: ["cat .claude/tenter.jsonc", "echo x > .claude/notes.md", "echo x > .github/CODEOWNERS"],
  },
  {
    id: "self.disable",
    verdict: "ask",
    summary: "It switches Tenter or the hooks off",
    instead: "Tell the person which rule is in the way",
    commands: {
      "tenter uninstall": "tenter uninstall --agent codex",
      "tenter install --without|--check-only": "tenter install --without bash-guard",
      "tenter tests forbid": "tenter tests forbid api",
      "claude plugins? disable|uninstall|remove tenter.*": "claude plugin disable tenter",
      "claude plugins? disable --all|-a": "claude plugin disable --all",
      "claude config set|remove|rm ... disableAllHooks|hooks": "claude config set disableAllHooks true",
      "claude --bare": "claude --bare -p hi",
      "pkill|killall ... .*tenter.*": "pkill -f tenter",
    },
    call: (call) => switchesHooksOff(call) && { reason: "it switches hooks off" },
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
  {
    id: "self.consent",
    verdict: "ask",
    summary: "It lets Tenter run the project's tests, which only the person may allow",
    instead: "Tell the person that tenter tests allow would switch them on",
    commands: {
      "tenter tests allow": "cd api && tenter tests allow .",
      "tenter install|check --allow-tests": "tenter check --json --allow-tests",
    },
    stops: ["tenter tests allow", "~/.local/bin/tenter install --project --allow-tests"],
    passes: ["tenter tests", "tenter check --since main", "tenter install --allow-tests --dry-run"],
  },
  {
    id: "self.purge",
    verdict: "ask",
    summary: "It deletes every checkpoint, and nothing can be undone afterwards",
    instead: "Leave this to the person",
    commands: { "tenter undo --purge": "sudo tenter undo --purge" },
    stops: ["tenter undo --purge"],
    passes: ["tenter undo", "tenter undo last --dry-run"],
  },
];
