// The library calls in one-liners and scripts that reach a database.
import type { Effect } from "../effect.ts";
import { type NameUse, textsOf } from "../inline_code.ts";

/** The calls with which an ORM empties a table when it is given no filter, each with the model's name in its group. */
const EMPTIES_TABLE = [
  /(\w+)\.objects(?:\.all)?\.delete$/,
  /(\w+)\.query\.delete$/,
  /\b([A-Z]\w*)(?:\.all|\.unscoped)?\.(?:delete_all|destroy_all|truncate)$/,
  /(\w+)\.(?:deleteMany|delete_many)$/,
];

/** How SQLAlchemy and Drizzle start a DELETE, which a filter has to follow. */
const STARTS_DELETE = /^delete$|\b(db|tx)\.delete$/;

/** How Knex empties the table that it was given, as in `knex("users").del()`, with no filter before or after. */
const EMPTIES_NAMED_TABLE = /^(knex|db|trx)\.(del|truncate)$|^knex\.delete$/;

/** How the clients of document and vector stores, and of AWS, drop a collection, a table or a database. */
const DROPS_ONE = /\.((drop|delete|recreate)_?[cC]ollection|delete_(table|db_instance|db_cluster))$/;

const RUNS_SQL =
  /\.(execute|executescript|exec|query|exec_driver_sql|\$(execute|query)Raw(Unsafe)?|unsafe|raw)$|^sql$/;

/** Whether a program works on a database that is gone, or nobody's, when it ends. */
export function usesScratchDatabase(code: string): boolean {
  return /:memory:|duckdb\.connect\(\)|\.connect\(["']\/tmp\//.test(code);
}

/** What a use does to a database. */
export function queriesOf({ name, args, called, keywords, soleArgument, isChained }: NameUse): Effect[] {
  const sql = (text: string): Effect[] => [{ kind: "query", language: "sql", text }];
  const given = textsOf(args);
  const model = EMPTIES_TABLE.map((pattern) => pattern.exec(name)?.[1]).find(Boolean);
  // Only Ruby calls a method without parentheses. An argument that is more than `{}` is a filter.
  if (model && (called || /_all$/.test(name)) && given.length === 0) return sql(`DELETE FROM ${model}`);
  if (!called) return [];
  // `db.delete(user)` takes one row, and `db.delete(users)` a table.
  const isTable = (name === "delete" ? /^[A-Z][a-z]/ : /(s|Table)$/).test(soleArgument ?? "");
  if (STARTS_DELETE.test(name) && isTable && !isChained) return sql(`DELETE FROM ${soleArgument}`);
  if (EMPTIES_NAMED_TABLE.test(name) && given.length === 0 && !isChained) return sql("DELETE FROM table");
  if (RUNS_SQL.test(name)) return given.slice(0, 1).flatMap(sql);
  if (/\.(drop_all|dropDatabase|drop_database)$/.test(name)) return sql("DROP ALL TABLES");
  if (DROPS_ONE.test(name)) return sql(`DROP TABLE ${given[0] ?? ""}`);
  if (/sequelize\.sync$/.test(name) && keywords?.has("force")) return sql("DROP ALL TABLES");
  return /\.flush(all|db)$/i.test(name)
    ? [{ kind: "query", language: "redis", text: name.replace(/.*\./, "") }]
    : [];
}
