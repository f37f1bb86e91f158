import assert from "node:assert/strict";
import { isDoubtful, isSecret } from "../../lib/secrets/files.ts";
import { valuesInFile } from "../../lib/secrets/known_values.ts";
import { createMasker } from "../../lib/secrets/masker.ts";
import { kindOfName, nameJudge } from "../../lib/secrets/names.ts";
import { isRandom } from "../../lib/secrets/values.ts";
import { GITHUB_TOKEN, HEX, madeUp, PRIVATE_KEY } from "./made_up.ts";

const VALUE = madeUp("value");

function maskWith(files = {}, judgeName = kindOfName) {
  const load = () =>
    Object.entries(files).flatMap(([name, text]) => valuesInFile({ path: `/p/${name}`, text }, judgeName));
  return createMasker(load, judgeName).mask;
}

function assertUntouched(mask, texts) {
  assert.deepEqual(texts.map(mask), texts);
}

Deno.test("a value is learnt from each kind of secret file", () => {
  const files = [
    [".env", `PAY_KEY=${VALUE}\n`, "PAY_KEY"],
    [".env", `A=1\r\nexport PAY_KEY="${VALUE}" # live\r\n`, "PAY_KEY"],
    [".env", `PAY_KEY = ${VALUE} # live\n`, "PAY_KEY"],
    [".env", `# OLD_TOKEN=${VALUE}\n`, "OLD_TOKEN"],
    [".env", `TOKEN_FOR_CI=${VALUE}\n`, "TOKEN_FOR_CI"],
    [".env.local", `DATABASE_URL=postgres://shop:${VALUE}@db/shop\n`, "DATABASE_URL"],
    [".env", `DB=Server=db;User=sa;Password=${VALUE};\n`, "DB"],
    [".npmrc", `//registry.example.com/:_authToken=${VALUE}\n`, "_authToken"],
    [".aws/credentials", `[default]\naws_secret_access_key = ${VALUE}\n`, "aws_secret_access_key"],
    [".config/gh/hosts.yml", `github.com:\n    oauth_token: ${VALUE}\n`, "oauth_token"],
    [".docker/config.json", `{"auths":{"r":{"auth":"${VALUE}"}}}`, "auth"],
    [".claude.json", `{"mcpServers":{"a":{"env":{"JIRA_API_TOKEN":"${VALUE}"}}}}`, "JIRA_API_TOKEN"],
    [".zshrc", `alias g=git\nexport OPENAI_API_KEY='${VALUE}'\n`, "OPENAI_API_KEY"],
    ["terraform.tfvars", `db_password = "${VALUE}"\n`, "db_password"],
    [".netrc", `machine a login b password ${VALUE}\n`, ".netrc"],
    [".pgpass", `db:5432:shop:shop:${VALUE}\r\n`, ".pgpass"],
    ["config/master.key", `${VALUE}\n`, "master.key"],
  ];
  for (const [path, text, name] of files) {
    assert.equal(maskWith({ [path]: text })(`got ${VALUE}!`), `got [hidden:${name}]!`, text);
  }
});

Deno.test("a known value is found escaped, encoded and shortened", () => {
  const odd = `${madeUp("odd", 10)}"&/${madeUp("end", 8)}`;
  const mask = maskWith({ ".env": `A_KEY='${odd}'\nB_KEY=${VALUE}\nDB_PASSWORD=hunter2\nC_KEY=${VALUE}\n` });
  const cases = [
    [JSON.stringify({ a: odd }), '{"a":"[hidden:A_KEY]"}'],
    [`?a=${encodeURIComponent(odd)}`, "?a=[hidden:A_KEY]"],
    [btoa(`${VALUE}\n`), "[hidden:B_KEY]Cg=="],
    [JSON.stringify(odd).replace("&", "\\u0026"), '"[hidden:A_KEY]"'],
    [`'${VALUE.slice(0, 11)}...${VALUE.slice(-11)}' == 'x'`, "'[hidden:B_KEY]...[hidden:B_KEY]' == 'x'"],
    [`C_KEY=${VALUE}`, "C_KEY=[hidden:C_KEY]"],
    ["login hunter2, not hunter22", "login [hidden:DB_PASSWORD], not hunter22"],
  ];
  assert.deepEqual(cases.map(([text]) => mask(text)), cases.map(([, masked]) => masked));
});

Deno.test("a known value is found in base64, whatever was encoded before it", () => {
  const mask = maskWith({ ".env": `B_KEY=${VALUE}\n` });
  for (const before of ["me:", "you:", "them:"]) {
    assert.match(mask(btoa(`${before}${VALUE}!`)), /^\S{4,7}\[hidden:B_KEY\]\S{0,4}$/);
  }
});

Deno.test("short, common, placeholder and public values are no secrets", () => {
  const lines = [
    "PORT=3000",
    "POSTGRES_PASSWORD=postgres",
    "SECRET_KEY=changethis",
    "JWT_SECRET=my-super-secret-key",
    "API_KEY=your-api-key-here",
    "API_TOKEN=<paste it>",
    "AUTH_TOKEN=${OTHER_TOKEN}",
    `AWS_ACCESS_KEY_ID=${"AKIA"}IOSFODNN7EXAMPLE`,
    "DATABASE_URL=postgres://postgres:postgres@localhost/shop",
    "GOOGLE_APPLICATION_CREDENTIALS=/home/me/account.json",
    "TOKEN_URL=https://example.com/oauth2/token",
    "MAX_TOKENS=100000",
    `NEXT_PUBLIC_API_KEY=${VALUE}`,
    `VITE_MAPS_KEY=AIza${madeUp("maps", 35)}`,
    `ADMIN_PASSWORD=$2b$12$${madeUp("bcrypt", 53)}`,
    `COMMIT_SHA=${madeUp("commit", 40, HEX)}`,
  ];
  assertUntouched(maskWith({ ".env": lines.join("\n") }), lines);
});

Deno.test("a password that is a word is hidden only where it is the password", () => {
  const mask = maskWith({ ".env": "DB_PASSWORD=bookshop\n" });
  assert.equal(
    mask("cd bookshop; DB_PASSWORD=bookshop psql pg://me:bookshop@db"),
    "cd bookshop; DB_PASSWORD=[hidden:DB_PASSWORD] psql pg://me:[hidden:DB_PASSWORD]@db",
  );
});

Deno.test("config adds and exempts names", () => {
  const judge = nameJudge({ add: ["acme_*"], exempt: ["MAPS_KEY"] });
  const text = `ACME_SEAT=${VALUE}\nMAPS_KEY=${madeUp("maps")}\n`;
  assert.equal(
    maskWith({ ".env": text }, judge)(text),
    `ACME_SEAT=[hidden:ACME_SEAT]\nMAPS_KEY=${madeUp("maps")}\n`,
  );
});

Deno.test("shapes are masked without being known", () => {
  const jwt = `eyJ${madeUp("a", 20)}.eyJ${madeUp("b", 40)}.${madeUp("c", 43)}`;
  const cases = [
    [`use ${GITHUB_TOKEN}.`, "use [hidden:github-token]."],
    [`"a\\n${GITHUB_TOKEN}"`, '"a\\n[hidden:github-token]"'],
    [`\x1b[31m${GITHUB_TOKEN}\x1b[0m`, "\x1b[31m[hidden:github-token]\x1b[0m"],
    [`sk-ant-api03-${madeUp("ant", 90)}`, "[hidden:anthropic-key]"],
    [`sk_live_${VALUE}`, "[hidden:stripe-key]"],
    [`AKIA${madeUp("aws", 16).toUpperCase()}`, "[hidden:aws-key]"],
    [`Cookie: s=${jwt}; a=1`, "Cookie: s=[hidden:jwt]; a=1"],
    [`redis://:${VALUE}@cache:6379`, "redis://:[hidden:password]@cache:6379"],
    [`> Authorization: Bearer ${VALUE}`, "> Authorization: Bearer [hidden:authorization]"],
    [`api/.env:3:API_KEY=${VALUE}`, "api/.env:3:API_KEY=[hidden:API_KEY]"],
    [`+  client_secret: ${VALUE}`, "+  client_secret: [hidden:client_secret]"],
    [`{"apiKey": "${madeUp("hex", 32, HEX)}"}`, '{"apiKey": "[hidden:apiKey]"}'],
    [`<password>${VALUE}</password>`, "<password>[hidden:password]</password>"],
    [`GET /a?access_token=${VALUE}&b=1`, "GET /a?access_token=[hidden:access_token]&b=1"],
    [`SECRET_KEY: str | None = "${VALUE}"`, 'SECRET_KEY: str | None = "[hidden:SECRET_KEY]"'],
    [`const apiKey: string = "${VALUE}";`, 'const apiKey: string = "[hidden:apiKey]";'],
    [`os.getenv("API_KEY", "${VALUE}")`, 'os.getenv("API_KEY", "[hidden:API_KEY]")'],
    [`- name: DB_PASSWORD\n  value: ${VALUE}`, "- name: DB_PASSWORD\n  value: [hidden:DB_PASSWORD]"],
    [`{"name":"PAY_KEY","value":"${VALUE}"}`, '{"name":"PAY_KEY","value":"[hidden:PAY_KEY]"}'],
    [`origin https://${VALUE}@example.com/a.git`, "origin https://[hidden:token]@example.com/a.git"],
    ["password: Summer2031!", "password: [hidden:password]"],
  ];
  assert.deepEqual(cases.map(([text]) => maskWith()(text)), cases.map(([, masked]) => masked));
});

Deno.test("a private key is masked line by line, in a file, a diff, a search and JSON", () => {
  const expected = PRIVATE_KEY.replace(/^[^-\n].*/gm, "[hidden:private-key]");
  const forms = [
    (text) => text,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => text.replace(/^(?=.)/gm, "-"),
    (text) => text.replace(/^(?=.)/gm, "deploy/notes.txt:12:"),
    JSON.stringify,
  ];
  for (const form of forms) assert.equal(maskWith()(form(PRIVATE_KEY)), form(expected));
});

Deno.test("code, hashes and cursors stay", () => {
  assertUntouched(maskWith(), [
    "const token = await getAccessToken2(user);",
    "password = settings.DB_PASSWORD_V2",
    "login(password=password1, token=base64EncodedToken)",
    '["DB_PASSWORD", "oauth2Client"]',
    "def login(password: str = default_v2): ...",
    `dsn: "https://${madeUp("dsn", 32, HEX)}@o1.ingest.example.com/2"`,
    "apiKey: process.env.OPENAI_API_KEY,",
    "clientSecret: AUTH0_SECRET,",
    `  FirebaseAuth: ${madeUp("pod", 40, HEX)}`,
    '"tokenExpiresAt": "2031-06-01T10:20:30.123Z"',
    'settings.S3.Secret = "new_s3_secret"',
    "badge.svg?token=w6s3ODtULz",
    '<a href="#S3_SECRET_KEY">Section42</a>',
    `const SSHPublicKey = "${VALUE}"`,
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);',
    `"integrity": "sha512-${madeUp("lock", 86)}=="`,
    `commit ${madeUp("commit", 40, HEX)}`,
    `key: ${madeUp("cache", 40, HEX)}`,
    `"nextPageToken": "${VALUE}"`,
    `password_hash = "${madeUp("hash", 64, HEX)}"`,
    `ghp_${"x".repeat(36)}`,
    "https://user:password@example.com",
    '"js-tokens": "4.0.0-beta.1"',
    "PAY_KEY=[hidden:PAY_KEY]",
  ]);
});

Deno.test("nearly every generated key looks random", () => {
  for (const alphabet of [undefined, HEX, "abcdefghijklmnopqrstuvwxyz0123456789"]) {
    const missed = Array.from({ length: 1000 }, (_, seed) => madeUp(`${seed}`, 24, alphabet)).filter((key) =>
      !isRandom(key)
    );
    assert.ok(missed.length <= 10, `${missed.length}: ${missed.slice(0, 20)}`);
  }
});

Deno.test("Windows' other spellings of a secret file are that file", () => {
  const names = [".env::$DATA", ".ENV::$data", ".env:x.md", ".env ", "id_rsa. .", "a.key::$DATA", "C:.env"];
  const paths = [...names, ".aws::$INDEX_ALLOCATION/credentials", ".aws./credentials"].map((name) =>
    `C:/p/${name}`
  );
  assert.deepEqual(paths.filter((path) => !isSecret(path)), []);
  assert.deepEqual(["C:/p/.env.example::$DATA", "C:/p/a.txt::$DATA"].filter(isSecret), []);
  assert.ok(isDoubtful("C:/p/.npmrc::$DATA"));
});
