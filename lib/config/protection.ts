// The one place that decides when config may loosen a protection. A file with a mistake in it may not, and a
// project's file may not loosen what the person's sets. Either may always tighten.
import type { HookName } from "../../hooks/manifest.ts";
import { withHome } from "../system/folders.ts";
import { type Configs, isBroken, type Section, sectionOf } from "./config.ts";
import type { ConfigMistake } from "./parse.ts";

export type Guard = "bash-guard" | "file-guard";

export type Verdict = "deny" | "ask" | "off";

export type CustomRule = NonNullable<Section<"bash-guard">["custom"]>[number];

/** What the two config files together make of a guard. */
export interface Protection {
  /** The mistake that may have cost a protection. While there is one, calls that could change something ask. */
  readonly doubt?: string;
  /** A rule's verdict. `isExempt` says whether the call that is being judged matches one of some exemptions. */
  verdictOf(
    rule: { id: string; verdict: Verdict; personal?: boolean },
    isExempt?: (exemptions: readonly string[]) => boolean,
  ): Verdict;
  readonly custom: readonly (CustomRule & { readonly personal: boolean })[];
  readonly protected: readonly string[];
  /** The globs that make a path disposable, as far as a rule is concerned. */
  disposable(rule: string): readonly string[];
  /** The files that the file guard looks at. */
  readonly selection: { readonly include?: readonly string[]; readonly exclude?: readonly string[] };
  /** Rule ids that config names. */
  readonly named: readonly string[];
}

/** The sections that set up each protective hook. */
const SET_UP_BY: Partial<Record<HookName, readonly HookName[]>> = {
  "bash-guard": ["bash-guard", "file-guard"],
  "file-guard": ["bash-guard", "file-guard"],
  "mask-secrets": ["mask-secrets"],
};

/** The section from which a protective hook takes settings that loosen it, such as `enabled` or `exclude`. */
export function looseningsOf<Name extends HookName>(configs: Configs, name: Name): Partial<Section<Name>> {
  if (isBroken(configs, name)) return {};
  const isPersonal = SET_UP_BY[name]!.some((section) => configs.user[section]);
  return ((isPersonal ? configs.user : configs.project)[name] ?? {}) as Partial<Section<Name>>;
}

/** Whether config leaves a hook on. */
export function isEnabled(configs: Configs, name: HookName): boolean {
  return (SET_UP_BY[name] ? looseningsOf(configs, name) : sectionOf(configs, name)).enabled !== false;
}

/** What config makes of a guard. What is set for `bash-guard` holds for `file-guard` too, unless that says otherwise. */
export function protectionOf(configs: Configs, guard: Guard): Protection {
  const [user, project] = [configs.user, configs.project].map((config) => ({
    ...config["bash-guard"],
    rules: { ...config["bash-guard"]?.rules, ...config[guard]?.rules },
    protected: [...config["bash-guard"]?.protected ?? [], ...config["file-guard"]?.protected ?? []],
  }));
  const mayLoosen = !isBroken(configs, guard) && !isBroken(configs, "bash-guard");
  const withOwner = (rules: readonly CustomRule[] = [], personal: boolean) =>
    rules.map((rule) => ({ ...rule, personal }));
  const { include, exclude } = looseningsOf(configs, "file-guard");
  return {
    doubt: configs.problems.find((mistake) => leavesInDoubt(mistake, guard))?.message,
    verdictOf({ id, verdict, personal }, isExempt = () => false) {
      const isPersonal = personal || (id === "files.protected" && user.protected.length > 0);
      const floor = user.rules[id] ?? (isPersonal ? verdict : undefined);
      const exemptions = [...user.exempt ?? [], ...floor ? [] : project.exempt ?? []];
      if (mayLoosen && exemptions.length > 0 && isExempt(exemptions)) return "off";
      return strictest([project.rules[id] ?? floor ?? verdict, floor, mayLoosen ? undefined : verdict]);
    },
    custom: [...withOwner(user.custom, true), ...withOwner(project.custom, false)],
    protected: [...user.protected, ...project.protected].map(withHome),
    disposable(rule) {
      if (!mayLoosen) return [];
      return [...user.disposable ?? [], ...user.rules[rule] ? [] : project.disposable ?? []].map(withHome);
    },
    selection: { include, exclude },
    named: Object.keys({ ...user.rules, ...project.rules }),
  };
}

function strictest(verdicts: readonly (Verdict | undefined)[]): Verdict {
  return (["deny", "ask"] as const).find((verdict) => verdicts.includes(verdict)) ?? "off";
}

/** Whether a mistake may have taken one of a guard's protections with it. */
function leavesInDoubt({ kind, path: [section, key], text }: ConfigMistake, guard: Guard): boolean {
  if (kind === "unparsable") {
    // Protected paths hold for both guards, whichever section names them.
    const sharesPaths = text?.includes("file-guard") && text.includes("protected");
    return text === undefined || text.includes("bash-guard") || text.includes(guard) || Boolean(sharesPaths);
  }
  if (kind !== "bad value" || (section !== "bash-guard" && section !== "file-guard")) return false;
  if (key === "custom") return guard === "bash-guard";
  if (key === "rules") return section === "bash-guard" || guard === "file-guard";
  return key === "protected" || key === undefined;
}
