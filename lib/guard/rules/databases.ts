import { optionsOf } from "../../shell/options.ts";
import { isOnScratchDatabase, isOnTestDatabase, lossOfQuery } from "../losses/queries.ts";
import type { Rule } from "../rule.ts";

const SERVERS = {
  "dropdb|pg_dropcluster|pg_resetwal": "dropdb shop",
  "mysqladmin|mariadb-admin ... drop": "mysqladmin -u root drop shop",
  "pg_restore -c|--clean -d|--dbname": "pg_restore --clean -d shop dump",
  "mongorestore|mongoimport --drop": "mongorestore --drop dump",
  "kafka-topics|kafka-topics.sh --delete": "kafka-topics --delete --topic orders",
  "rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost": "rabbitmqctl purge_queue orders",
  "celery ... purge": "celery -A shop purge -f",
  "etcdctl|consul ... del|delete --prefix|--recurse": "etcdctl del / --prefix",
  "influx bucket delete": "influx bucket delete -n metrics",
};

const FRAMEWORKS = {
  "rails|rake ... db:(drop|reset|purge|setup|truncate_all|schema:load|migrate:reset|seed:replant)(:.*)?":
    "bundle exec rails db:reset",
  "manage.py|django-admin|django flush|reset_db|reset_schema": "python manage.py flush",
  "manage.py|django-admin migrate ... zero !--fake|--plan": "python manage.py migrate shop zero",
  "artisan|sail|ace ... migrat(e|ion):(fresh|refresh|reset)|db:(wipe|truncate)": "php artisan migrate:fresh",
  "console|symfony ... doctrine:(database|schema):drop": "php bin/console doctrine:database:drop --force",
  "console|symfony ... doctrine:fixtures:load !--append": "php bin/console doctrine:fixtures:load",
  "mix ecto.(drop|reset)": "mix ecto.reset",
  "dotnet ef database drop": "dotnet ef database drop",
  "dotnet ef database update 0": "dotnet ef database update 0",
  "wp db drop|reset|clean": "wp db reset --yes",
  "wp site empty": "wp site empty --yes",
  "drush sql[:-](drop|create)|site[:-]install": "drush sql:drop",
};

const MIGRATION_TOOLS = {
  "prisma migrate reset": "pnpm prisma migrate reset",
  "prisma db push --force-reset|--accept-data-loss": "npx prisma db push --force-reset",
  "drizzle-kit push --force": "npx drizzle-kit push --force",
  "alembic|flask ... downgrade base !--sql": "alembic downgrade base",
  "sequelize|sequelize-cli|typeorm|mikro-orm|payload ... db:drop|db:migrate:undo:all|schema:drop|(schema|migration|migrate):(fresh|refresh|reset) !--dump":
    "npx typeorm schema:drop",
  "knex migrate:rollback --all": "npx knex migrate:rollback --all",
  "supabase db reset": "supabase db reset --linked",
  "convex import --replace|--replace-all": "npx convex import --replace-all backup.zip",
  "diesel|sqlx database|db drop|reset": "sqlx database reset",
  "sea-orm-cli migrate fresh|refresh|reset": "sea-orm-cli migrate fresh",
  "atlas schema clean": "atlas schema clean -u postgres://db/shop",
  "flyway ... clean": "flyway clean",
  "liquibase ... drop-?[aA]ll": "liquibase drop-all",
  "dbmate|goose|migrate|graphile-migrate ... drop|reset": "dbmate drop",
  "sqlite-utils drop-table": "sqlite-utils drop-table shop.db orders",
  "goose ... down-to 0": "goose down-to 0",
  "npm|pnpm|yarn|bun|make|just ... db[:_-](drop|reset|wipe)": "npm run db:reset",
};

export const DATABASE_RULES: readonly Rule[] = [
  {
    id: "db.destroy",
    verdict: "ask",
    summary: "DROP, TRUNCATE, flushes, and DELETE or UPDATE without WHERE, when they reach a database",
    instead: "Let the person run it, or limit a DELETE or UPDATE with WHERE",
    effects: { query: lossOfQuery },
    stops: [
      "psql -c 'DROP TABLE users'",
      "echo 'update users set admin = 1' | mysql -psecret shop",
      "echo 'TRUNCATE a;' > /tmp/q.sql && psql -f /tmp/q.sql",
      "psql < docs/drop.sql",
      "mongosh --eval 'db.users.deleteMany({})'",
      `python3 -c "client.delete_collection('docs')"`,
      "redis-cli -n 2 flushdb",
      "psql -c 'UPDATE a SET b = (SELECT max(c) FROM d WHERE e)'",
      "psql -c 'UPDATE a SET b = ((((((((((((SELECT c FROM d WHERE e) + 1)))))))))) WHERE f)'",
      "psql -c 'DO $$ BEGIN DROP TABLE a; END $$'",
      "psql -c 'DO $$ BEGIN IF a THEN TRUNCATE b; END IF; END $$'",
      `psql -c "SELECT format('DROP TABLE %I', tablename) FROM pg_tables \\gexec"`,
      `psql -Atc "SELECT 'TRUNCATE ' || tablename FROM pg_tables" | psql`,
      "psql -c 'DELETE FROM a WHERE id > 0'",
      "psql -c 'DROP FUNCTION f CASCADE'",
      "createdb try && psql try -c 'DROP DATABASE shop'",
      "docker run -d --name try -v data:/d postgres && docker exec try psql -c 'DROP TABLE a'",
      "createdb try && psql -U try shop -c 'TRUNCATE a'",
      "mv dev.sqlite3 try.db && sqlite3 try.db 'DELETE FROM a'",
    ],
    passes: [
      "psql -c 'DELETE FROM users WHERE id = 1'",
      `psql -c "SELECT 'DROP TABLE a'"`,
      "psql -c 'DROP INDEX i; DROP VIEW IF EXISTS v; DROP TRIGGER t ON a'",
      "psql -c 'DELETE FROM a WHERE id > 0 AND b'",
      "psql -c 'BEGIN; DELETE FROM a; ROLLBACK'",
      "sqlite3 /tmp/t.db 'DROP TABLE a'",
      "cat docs/drop.sql",
      "sqlite3 dev.sqlite3 'CREATE TABLE t(a); DROP TABLE t'",
      "cp dev.sqlite3 try.db && sqlite3 try.db 'DELETE FROM a'",
      "createdb try && psql -d try -f docs/drop.sql",
      "docker run -d --name try postgres && docker exec try psql -c 'DROP TABLE a'",
      "mysql -e 'CREATE DATABASE try' && mysql try < a.sql; mysql -e 'DROP DATABASE IF EXISTS try'",
    ],
  },
  {
    id: "db.reset",
    verdict: "ask",
    summary: "It drops or empties a database",
    instead: "Use a migration that keeps the data, or let the person run it",
    commands: { ...SERVERS, ...FRAMEWORKS, ...MIGRATION_TOOLS },
    unless: (call, world) => isOnScratchDatabase(call, world) || isOnTestDatabase(call),
    call({ program, args }) {
      if (program !== "prisma") return false;
      const [url] = optionsOf(args, { valued: "shadow-database-url" }).values("shadow-database-url");
      return Boolean(url) && !/shadow|te?mp|scratch/i.test(url) &&
        {
          reason: "Prisma empties the database that it is given as a shadow",
          instead: "Give it a database of its own",
        };
    },
    stops: [
      "dropdb shop",
      "dropdb shop && createdb shop",
      "createdb -T shop try; dropdb shop",
      "npx prisma migrate diff --shadow-database-url postgres://db/shop",
    ],
    passes: [
      "python manage.py migrate",
      "npx prisma db push",
      "alembic downgrade -1",
      "dropdb --help",
      "createdb try && pg_restore --clean -d try dump; dropdb try",
      "npx prisma migrate diff --shadow-database-url postgres://db/shop_shadow",
    ],
  },
];
