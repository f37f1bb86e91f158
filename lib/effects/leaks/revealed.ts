/** Something that a command would print or copy, and that may be a secret. The guard's rule decides whether it is. */
export type Revealed =
  /** A variable, of the environment or of the file at `path`. Without `value`, that cannot be looked up. */
  | { readonly kind: "variable"; readonly name: string; readonly value?: string; readonly path?: string }
  /** Any other line of a file, or one that a search of a whole folder comes across. */
  | { readonly kind: "line"; readonly value: string; readonly path: string }
  /** A program's output that is known to be secret, such as a token or the whole environment. */
  | { readonly kind: "output"; readonly what: string; readonly instead?: string };
