// Made-up secrets, built at run time so that no scanner takes this repository for a leak.
const ALPHANUMERIC = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** Random-looking text that is the same for each seed. */
export function madeUp(seed, length = 24, alphabet = ALPHANUMERIC) {
  let state = [...seed].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0) | 0, 7);
  return Array.from({ length }, () => {
    state = Math.imul(state, 1103515245) + 12345 | 0;
    return alphabet[(state >>> 16) % alphabet.length];
  }).join("");
}

export const HEX = "0123456789abcdef";
export const GITHUB_TOKEN = `ghp_${madeUp("github", 36)}`;
export const KEY_LINES = [madeUp("line 1", 64), madeUp("line 2", 64), `${madeUp("line 3", 10)}==`];
export const PRIVATE_KEY = ["-----BEGIN RSA PRIVATE", "KEY-----\n"].join(" ") + KEY_LINES.join("\n") +
  "\n-----END RSA PRIVATE KEY-----\n";
