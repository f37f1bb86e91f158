export function languageOf(path: string): string | undefined {
  return /\.(pyi?|[cm]?[jt]sx?|go|rs)$/.exec(path)?.[1];
}

export function isLintConfig(path: string): boolean {
  return /\/(\.?ruff\.toml|pyproject\.toml|\.?biome\.jsonc?|(eslint|prettier)\.config\.\w+|\.(eslint|prettier)(rc(\.\w+)?|ignore)|\.pre-commit-config\.yaml|\.flake8|\.?mypy\.ini)$/
    .test(path);
}

export function isSourceOrSettings(path: string): boolean {
  return languageOf(path) !== undefined || isLintConfig(path) || /\/(package|deno)\.json$/.test(path);
}

export function isProse(path: string): boolean {
  return /\.(md|rst)$/.test(path);
}

export function suppressionIn(line: string): string | undefined {
  return /(#|\/\/|\/\*|<!--) *((noqa|(ruff|flake8): *(noqa|ignore|disable)|(type|pyright): *ignore|pylint: *disable|fmt: *(off|skip)|eslint-disable|biome-ignore|prettier-ignore|@ts-(ignore|nocheck|expect-error)).*)/i
    .exec(line)?.[2].trim();
}

export function changesLintSettings(
  { path, befores: [before = ""], after }: { path: string; befores: readonly string[]; after: string },
): Promise<boolean> {
  const settings = (text: string) =>
    !path.endsWith("pyproject.toml")
      ? text
      : text.split(/^(?=\[)/m).filter((table) => /^\[+tool\.(ruff|black|mypy|pyright|pylint)/.test(table))
        .map((table) => table.trim()).join();
  return Promise.resolve(isLintConfig(path) && settings(before) !== settings(after));
}
