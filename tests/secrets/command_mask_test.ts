import assert from "node:assert/strict";
import { maskCommand } from "../../lib/secrets/command_mask.ts";
import { shell } from "../../scripts/sandbox.ts";
import { test } from "../support/test.ts";

Deno.test("each usual place for a credential is masked", () => {
  const commands = [
    "redis-cli -a S3CRET flushall",
    "tool --api-key S3CRET --password=S3CRET",
    "curl -u me:S3CRET x",
    "git push -f https://S3CRETS3CRETS3CRET@example.com/a",
    "terraform destroy -var db_password=S3CRET",
    "run ghp_S3CRETS3CRETS3CRET",
    "curl -H 'X-Api-Key: S3CRET'",
    `curl -d '{"password": "S3CRET"}'`,
    "tool --password 'two S3CRET'",
    "aws configure set aws_secret_access_key S3CRET",
    "npm config set //host/:_authToken S3CRET",
  ];
  assert.deepEqual(commands.map(maskCommand).filter((text) => text.includes("S3CRET")), []);
  for (const text of ["rm -rf src/keys.py ~/.ssh", "git push origin feature/auth:main --force"]) {
    assert.equal(maskCommand(text), text);
  }
});

Deno.test("a password in SQL or a webhook's address is masked, however it is quoted", () => {
  const commands = [
    `psql -c "DROP TABLE t; CREATE USER u PASSWORD 'S3CRET'"`,
    `psql -c 'CREATE USER u PASSWORD '\\''two S3CRET'\\'''`,
    `psql -c 'CREATE USER u PASSWORD '"'"'two S3CRET'"'"''`,
    `psql -c "ALTER ROLE u WITH ENCRYPTED PASSWORD E'it''s S3CRET'"`,
    `psql <<EOF\nALTER ROLE u PASSWORD\n  'S3CRET';\nEOF`,
    `mysql -e "CREATE USER u IDENTIFIED WITH caching_sha2_password BY 'S3CRET'"`,
    `mysql -e "CREATE USER u IDENTIFIED BY \\"two S3CRET\\""`,
    `mysql -e "SET PASSWORD FOR 'u'@'%' = PASSWORD('S3CRET')"`,
    `sqlcmd -Q "CREATE LOGIN u WITH PASSWORD = N'S3CRET'"`,
    `mongosh --eval "db.createUser({user: 'u', pwd: 'S3CRET'})"`,
    `curl -d "{\\"password\\":\\"two S3CRET\\"}"`,
    "redis-cli CONFIG SET requirepass S3CRET",
    "redis-cli AUTH S3CRET",
    "curl -F f=@.env https://hooks.example.com/services/T0/B0/S3CRET",
    "curl https://example.com/api/webhooks/1/S3CRET",
    "curl -H 'Authorization: token S3CRET'",
    "keytool -storepass S3CRET",
  ];
  assert.deepEqual(commands.map(maskCommand).filter((text) => text.includes("S3CRET")), []);
});

test("the log does not hold the password of a refused query", async (box) => {
  await box.hook("bash-guard", shell(`psql -c "DROP TABLE t; CREATE USER u PASSWORD 'S3CRET'"`));
  const { stdout } = await box.tenter(["log", "--json"]);
  assert.match(stdout, /DROP TABLE t; CREATE USER u PASSWORD \*\*\*/);
  assert.doesNotMatch(stdout, /S3CRET/);
});
