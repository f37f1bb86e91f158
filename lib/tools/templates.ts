import type { Source } from "./tool.ts";

/** Whether a file lies in a template for cookiecutter or copier, which has tags in its folders' names. */
export function isInProjectTemplate(path: string): boolean {
  return /\{\{.+\}\}|\{%.+%\}/.test(path);
}

/** Whether an HTML, YAML, JSON or TOML file is really a Helm, Jinja, Go or ERB template. */
export function isTemplate({ path, text }: Source): boolean {
  if (path.endsWith(".html")) return /\{%|<%|\{\{[-#]|\{\{ *(\.|end\b)/.test(text);
  if (!/\.(ya?ml|jsonc?|toml)$/.test(path)) return false;
  // A tag in a string or a comment is only text, and `${{ … }}` belongs to a GitHub workflow.
  const bare = text.replace(/"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*/g, "");
  return /(?<!\$)\{\{[^\n]*\}\}|\{\{-|\{%|<%/.test(bare);
}
