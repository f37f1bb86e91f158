// SQLite keeps one database in several files. Its newest rows may be in the write-ahead log alone, and an old
// database under a newer log is corrupt, so the files are only ever saved and restored together.
import { attempt } from "../system/unavailable.ts";

const SIDE_FILE = /-(wal|shm|journal)$/;
const SQLITE_HEADER = "SQLite format 3\0";

/** The database that a log or another side file belongs to. Any other path is its own answer. */
export function databaseOf(path: string): string {
  return path.replace(SIDE_FILE, "");
}

/** Whether a path is that of a write-ahead log or a rollback journal. */
export function isLog(path: string): boolean {
  return path.endsWith("-wal") || path.endsWith("-journal");
}

/** The files that make up a database. The last one only indexes the log, and SQLite makes it again. */
export function filesOfDatabase(database: string): string[] {
  return [database, `${database}-wal`, `${database}-journal`, `${database}-shm`];
}

/** Whether there is a database at a path now, by its name or its first bytes. */
export function isDatabase(path: string): boolean {
  return attempt(() => {
    if (!Deno.lstatSync(path).isFile) return false;
    if (/\.(sqlite3?|db3?|duckdb)$/i.test(path)) return true;
    const file = Deno.openSync(path);
    try {
      const start = new Uint8Array(SQLITE_HEADER.length);
      file.readSync(start);
      return new TextDecoder().decode(start) === SQLITE_HEADER;
    } finally {
      file.close();
    }
  }) ?? false;
}
