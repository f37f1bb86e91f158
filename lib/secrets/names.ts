// What the name of a variable or setting says about its value.

/** "secret" names a credential. A "possible" name holds one only if the value looks random. */
export type NameKind = "secret" | "possible" | "public" | "plain";

/** Judges a name. Config's own names come before the built-in ones. */
export type JudgeName = (name: string) => NameKind;

/** Bundlers put these variables into the code that browsers get. */
const FOR_BROWSERS =
  /^(next_public|vite|public|react_app|expo_public|nuxt_public|gatsby|vue_app|storybook)_/i;

/** Most names have none of these, and need no closer look. */
const ANY_HINT = /pass|pw|pat$|secret|token|key|auth|credential|salt|pepper|webhook/i;

const PUBLIC = /(publishable|public|pub|anon|(^|_)site)_?(key|token)$/;

/** Endings that say which copy of a value this is, or how it is written. */
const VARIANT = /(_?\d+|_(prod|production|staging|dev|test|live|old|new|base|b64|hex|value|data|string))+$/;

/** Endings that make it something about a secret, such as where it is kept. */
const DESCRIPTION =
  /_(file|path|dir|url|uri|host|endpoint|names?|(uu)?ids?|tenant|domain|issuer|audience|arn|ref|type|kind|hash|digest|sha|checksum|fingerprint|header|field|prefix|pattern|regex|chars|alphabet|algorithm|version|ttl|length|sock|user|username|email)$/;

/** Keys and tokens that find something, and open nothing. */
const LOOKUP =
  /(page|next|continuation|cursor|sync|resume|csrf|xsrf|csrfmiddleware|cancel|cancellation|idempotency|cache|sort|unique|primary|foreign|partition|row|routing|object|storage|project|issue|translation|host|gpg|websocket|bos|eos|pad|unk)_?(key|token)$/;

const CREDENTIAL =
  /(passw(or)?d|passphrase|secret|token|credentials?|(api|secret|private|access|auth|account|master|signing|encryption|license|client)_?key|(^|_)pass|._(pwd|pw|pat))$/;

const SUGGESTIVE =
  /(^|_)(passw(or)?d|secrets?|tokens?|credentials?|auth|authorization|salt|pepper)(_|$)|._keys?(_|$)/;

/** What a name says by itself, in any style: `API_KEY`, `apiKey`, `x-api-key`. */
export function kindOfName(name: string): NameKind {
  if (!ANY_HINT.test(name)) return FOR_BROWSERS.test(name) ? "public" : "plain";
  const spelt = name.slice(-80).replace(/([a-z\d])([A-Z])/g, "$1_$2").replace(/[.-]/g, "_").toLowerCase();
  if (FOR_BROWSERS.test(spelt) || PUBLIC.test(spelt)) return "public";
  if (/webhook(_ur[il])?$/.test(spelt)) return "possible";
  if (DESCRIPTION.test(spelt)) return "plain";
  const stem = spelt.replace(VARIANT, "");
  if (LOOKUP.test(stem)) return "plain";
  const isVariable = name === name.toUpperCase();
  if (CREDENTIAL.test(stem) || (isVariable && /(^|_)key$/.test(stem))) return "secret";
  return SUGGESTIVE.test(stem) ? "possible" : "plain";
}

/** A judge of names that follows config's lists first. In those, `*` stands for any text. */
export function nameJudge(
  { add = [], exempt = [] }: { add?: readonly string[]; exempt?: readonly string[] },
): JudgeName {
  const isAdded = nameMatcher(add);
  const isExempt = nameMatcher(exempt);
  return (name) => {
    if (isAdded(name)) return "secret";
    return isExempt(name) ? "public" : kindOfName(name);
  };
}

function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  if (patterns.length === 0) return () => false;
  const sources = patterns.map((pattern) => pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*"));
  const expression = new RegExp(`^(?:${sources.join("|")})$`, "i");
  return (name) => expression.test(name);
}

/** Whether a name alone says that its variable holds a secret. */
export function hasSecretName(name: string): boolean {
  return kindOfName(name) === "secret" ||
    /^(\w+_)?(DATABASE|DB|POSTGRES|MYSQL|MONGO(DB)?|REDIS)_(UR[IL]|DSN)$/.test(name);
}
