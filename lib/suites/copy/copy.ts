/** The project's files as they were before a change. */
export interface EarlierTree {
  /** Equal for trees that hold the same files. */
  readonly id: string;
  /** Writes the files into an empty folder. */
  writeTo(folder: string): Promise<void>;
}
