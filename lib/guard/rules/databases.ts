import { oneLine } from "../../system/text.ts";
import type { EffectOf } from "../../effects/effect.ts";
import { placeOf, resolved } from "../../effects/places.ts";
import type { Rule } from "../rule.ts";

/** Comments, strings, quoted function bodies and a client's own commands. A DO block runs at once, and stays. */
const NOT_SQL = /--[^\n]*|\/\*.*?\*\/|'(?:''|[^'])*'|(?<=\bas\s*)\$(\w*)\$.*?\$\1\$|^\s*[\\.#][^\n]*/gims;

const DROPS =
  /^(drop|truncate)\s|^alter\s+table\b.*\bdrop\s+(?!constraint|default|not|index|key|foreign|primary)/is;

/** The first SQL statement that destroys data. */
function destructiveSql(text: string): string | undefined {
  const code = text.replace(NOT_SQL, (match) => (match[0] === "'" ? "''" : " "));
  const statements = code.split(/;|^\s*go\s*$/im).map((statement) => statement.trim()).filter((statement) =>
    /\w/.test(statement)
  );
  const undone = /^(begin|start transaction)/i.test(statements[0]) && /^rollback/i.test(statements.at(-1)!);
  if (undone && !/\bcommit\b/i.test(code)) return undefined;
  const made = new Set<string>();
  return statements.find((whole) => {
    const table = /^(create|drop|truncate|delete|update)\s+(?:(?:temp\w*|table|from)\s+)*([\w."]+)/i.exec(
      whole,
    );
    if (table && /^create$/i.test(table[1]) && !/^if$/i.test(table[2])) made.add(table[2]);
    if (table && made.has(table[2])) return false;
    const statement = whole.replace(/^(explain\s+\(?analyze\)?|do\s+\$\w*\$\s*begin)\s+/i, "");
    if (DROPS.test(statement)) return true;
    // Each level of parentheses is a statement of its own, which a WHERE on another level does not limit.
    const levels: string[] = [];
    let outer = statement;
    for (let depth = 0; depth < 10; depth++) {
      outer = outer.replace(/\(([^()]*)\)/g, (_, inner) => (levels.push(inner.trim()), "[]"));
    }
    return [outer, ...levels].some((level) =>
      /^(with\b.*\]\s*)?(delete\s|update\s.*\bset\b)/is.test(level) &&
      !/\bwhere\b(?!\s+(true|1|1\s*=\s*1)\s*$)/i.test(level)
    );
  });
}

const DESTRUCTIVE: Readonly<Record<EffectOf<"query">["language"], (text: string) => string | undefined>> = {
  sql: destructiveSql,
  mongo: (text) =>
    /\.(dropDatabase\(|drop\(|(deleteMany|remove|updateMany)\(\s*(\{\s*\}|\)))/.exec(
      text.replace(/"[^"]*"|'[^']*'/g, "''"),
    )?.[0].concat("…"),
  redis: (text) => /^\s*(flush(all|db)\b|(del|unlink) \ufdd0)/im.exec(text)?.[0],
};

export const DATABASE_RULES: readonly Rule[] = [
  {
    id: "db.destroy",
    verdict: "ask",
    summary: "DROP, TRUNCATE, flushes, and DELETE or UPDATE without WHERE, when they reach a database",
    instead: "Let the person run it, or limit a DELETE or UPDATE with WHERE",
    effects: {
      query({ language, text, file }, { project }) {
        const statement = DESTRUCTIVE[language](text);
        const scratch = statement && file && placeOf(resolved(file), project) === "temporary";
        return statement && !scratch &&
          `${oneLine(statement.replace(/\bpassword\b.*/is, ""), 60)} destroys data`;
      },
    },
    stops: [
      "psql -c 'DROP TABLE users'",
      "echo 'update users set admin = 1' | mysql -psecret shop",
      "echo 'TRUNCATE a;' > /tmp/q.sql && psql -f /tmp/q.sql",
      "psql < docs/drop.sql",
      "mongosh --eval 'db.users.deleteMany({})'",
      "redis-cli -n 2 flushdb",
      "psql -c 'UPDATE a SET b = (SELECT max(c) FROM d WHERE e)'",
      "psql -c 'DO $$ BEGIN DROP TABLE a; END $$'",
    ],
    passes: [
      "psql -c 'DELETE FROM users WHERE id = 1'",
      `psql -c "SELECT 'DROP TABLE a'"`,
      "psql -c 'BEGIN; DELETE FROM a; ROLLBACK'",
      "sqlite3 /tmp/t.db 'DROP TABLE a'",
      "cat docs/drop.sql",
      "sqlite3 a.db 'CREATE TABLE t(a); DROP TABLE t'",
    ],
  },
  {
    id: "db.reset",
    verdict: "ask",
    summary: "It drops or empties a database",
    instead: "Use a migration that keeps the data, or let the person run it",
    commands: [
      "dropdb",
      "mysqladmin|mariadb-admin ... drop",
      "pg_restore -c|--clean -d|--dbname",
      "mongorestore --drop",
      "rails|rake ... db:(drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)(:.*)?",
      "manage.py|django-admin|django flush|reset_db|reset_schema",
      "manage.py|django-admin migrate ... zero !--fake|--plan",
      "artisan|sail ... migrate:(fresh|refresh|reset)|db:wipe",
      "console|symfony ... doctrine:(database|schema):drop",
      "prisma migrate reset",
      "prisma db push --force-reset|--accept-data-loss",
      "drizzle-kit push --force",
      "alembic|flask ... downgrade base !--sql",
      "mix ecto.(drop|reset)",
      "sequelize|sequelize-cli|typeorm ... db:drop|db:migrate:undo:all|schema:drop",
      "knex migrate:rollback --all",
      "supabase db reset",
      "diesel|sqlx database drop|reset",
      "dotnet ef database drop",
      "flyway ... clean",
      "liquibase ... drop-?[aA]ll",
      "dbmate|goose|migrate ... drop|reset",
      "wp db drop|reset|clean",
      "npm|pnpm|yarn|bun|make|just ... db[:_-](drop|reset|wipe)",
    ],
    stops: [
      "dropdb shop",
      "bundle exec rails db:reset",
      "python manage.py flush",
      "pnpm prisma migrate reset",
    ],
    passes: ["python manage.py migrate", "npx prisma db push", "alembic downgrade -1", "dropdb --help"],
  },
];
