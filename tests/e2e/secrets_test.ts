import assert from "node:assert/strict";
import { GITHUB_TOKEN, madeUp } from "../secrets/made_up.ts";
import { bash, converse, edit, install, read, timesTold, write } from "../support/client.ts";
import { POSIX, test } from "../support/test.ts";

const [PAY, MAIL] = ["pay", "mail"].map((seed) => madeUp(seed));

function build(box) {
  box.commit({
    ".gitignore": ".env\n",
    "show.js": 'process.loadEnvFile(".env");\nconsole.log("paying with", process.env.PAY_KEY);\n',
    "notes.txt": `token ${GITHUB_TOKEN}\nend\n`,
    "pay.txt": "1\n",
  });
  box.write({
    ".env": `PAY_KEY=${PAY}\n`,
    "services/api/.env": `MAIL_API_KEY=${MAIL}\n`,
    "copy.log": `key ${PAY}\n`,
  });
}

test(
  "secrets that a program, a search, a trace, a file or a gate's test prints never reach the model",
  async (box) => {
    build(box);
    box.write({
      "load.sh":
        'eval "$(node -e \'process.loadEnvFile(); console.log(`K=${process.env["PAY" + "_KEY"]}`)\')"\n',
    });
    box.config({
      "stop-gate": { test: ["node", "-e", 'require("./show.js"); process.exit(+fs.existsSync("app.js"))'] },
    });
    await install(box);
    const grep = { name: "Grep", input: { pattern: "API_KEY", glob: "*", output_mode: "content" } };
    const turns = [
      bash("node show.js"),
      bash("grep key copy.log"),
      grep,
      bash("bash -x load.sh"),
      read(box.at("notes.txt")),
      write(box.at("notes.txt"), "token [hidden:github-token]\nnew end\n"),
      edit(box.at("notes.txt"), "end", "new end"),
      bash("grep -rn API_KEY services/"),
      write(box.at("app.js"), "1;\n"),
    ];
    const { received } = await converse(box, turns);
    assert.match(received[1], /paying with \[hidden:PAY_KEY\]/);
    assert.match(received[2], /key \[hidden:PAY_KEY\]/);
    assert.match(received[3], /MAIL_API_KEY=\[hidden:MAIL_API_KEY\]/);
    assert.match(received[4], /\+ K=\[hidden:PAY_KEY\]/);
    assert.match(received[5], /token \[hidden:github-token\]/);
    assert.match(received[6], /\[secret\.mask\]/);
    assert.match(received[8], /\[secret\.read\]/);
    assert.match(received.slice(10).join("\n"), /paying with \[hidden:PAY_KEY\]/);
    assert.deepEqual([PAY, MAIL, GITHUB_TOKEN].map((value) => timesTold(received, value)), [0, 0, 0]);
    assert.equal(box.read("notes.txt"), `token ${GITHUB_TOKEN}\nnew end\n`);
  },
  POSIX,
);

test("the person is told which secret a failing command let through", async (box) => {
  build(box);
  await install(box);
  const { notices } = await converse(box, [bash("node show.js; exit 3")]);
  assert.match(notices.join("\n"), /the model has seen PAY_KEY, because the output of a call that fails/);
}, POSIX);
