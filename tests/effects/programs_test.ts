import assert from "node:assert/strict";
import { GIT_SUBCOMMANDS } from "../../lib/effects/programs/git.ts";
import { PROGRAM_TABLES } from "../../lib/effects/programs/programs.ts";
import { gitSubcommandOf } from "../../lib/effects/read_only.ts";
import { words } from "../../lib/system/text.ts";
import { assertEffects, read } from "../support/effects.ts";
import { POSIX, test } from "../support/test.ts";

function fill(box) {
  box.write({
    "a.txt": "a\n",
    "src/b.py": "b\n",
    "other/b.py": "b\n",
    "ui/button.tsx": "",
    "drop.sql": "DROP TABLE t",
    "tidy.py": "import os\nos.remove('a.txt')\n",
    "package.json": '{ "scripts": { "tidy": "rm a.txt" } }',
    "deno.json": '{ "tasks": { "all": { "dependencies": ["tidy"] }, "tidy": "rm a.txt" } }',
    "Makefile": "LOOP = $(LOOP)\ntidy:\n\trm a.txt\nloop:\n\t$(LOOP)\n",
    "justfile": "tidy:\n  rm a.txt\n",
  });
}

const TEXT = {
  "sort < a.txt > b": "read a.txt; replace b",
  "cat a.txt >> b": "read a.txt; append b",
  "head -n 3 a.txt": "read a.txt",
  "less a.txt": "read a.txt",
  "grep --file words.txt a.txt": "read a.txt",
  "sed -i.bak s/a/b/ a.txt": "edit a.txt",
  "sed -n '/a/w found.txt' a.txt": "replace found.txt; read a.txt",
  "sed 's/w here/r x/' a.txt": "read a.txt",
  [`awk 'BEGIN { getline x < "b"; print x > "c" }'`]: "read b; replace c",
  "jq --arg a b .x a.txt": "read a.txt",
  "pytest --basetemp src": "delete src",
  "rm $(echo a) $(printf '%s.txt' b) $(true)": "delete a; delete b.txt",
  'rm "$(pwd)/a" $(ls src) $(dirname src/b.py) $(basename src/c)':
    "delete a; delete b.py; delete src; delete c",
  'USER=me; rm $(whoami) "$(realpath src/../a.txt)" $(which x)': "delete me; delete a.txt; delete /usr/bin/x",
};

const WRAPPERS = [
  "sudo -u me",
  "su me --",
  "env -u A B=1",
  "command",
  "nohup",
  "nice -n 5",
  "strace -o log",
  "timeout -s KILL 5",
  "flock lock",
  "wsl -d Debian",
  "dotenv -e .env.test --",
  "uv run --with x",
  "uvx",
  "poetry run",
  "bundle exec",
  "direnv exec .",
  "mise exec node@22 --",
  "nodemon --exec",
  "watch -n 1",
  "tmux new -s x",
  "sshpass -p x",
  "eval",
  "npx -p x",
  "npm exec --",
  "corepack pnpm exec",
  "lerna exec --",
];

const STARTERS = {
  ...Object.fromEntries(WRAPPERS.map((wrapper) => [`${wrapper} rm a.txt`, "delete a.txt"])),
  "nix-shell --run 'rm a.txt'": "delete a.txt",
  "bash -c 'rm \"$1\"' _ a.txt": "delete a.txt",
  "echo 'cd src' > go.sh; . ./go.sh; rm b.py": "replace go.sh; delete src/b.py",
  "trap 'rm $f' EXIT; f=a.txt": "delete a.txt",
  "find src -name '*.py' -delete": "delete src/b.py",
  "fd -e py . src -x rm": "delete src/b.py",
  "echo a b | xargs rm": "delete a; delete b",
  "parallel rm ::: a b": "delete a; delete b",
  "ssh -p 22 host rm /srv/a": "delete /srv/a",
  'docker run -v "$PWD":/w image rm /w/a.txt': "delete a.txt",
  "kubectl exec pod -- rm /a": "delete /a",
  "heroku run -a app rm /a": "delete /a",
  "npm run tidy": "delete a.txt",
  "turbo run tidy": "delete a.txt",
  "run-s 'ti*'": "delete a.txt",
  "concurrently npm:tidy 'rm b'": "delete a.txt; delete b",
  "deno task all": "delete a.txt",
  "make tidy": "delete a.txt",
  "make loop": "unread",
  "just tidy": "delete a.txt",
};

const FILES = {
  "rm -rf src": "delete src",
  "trash src": "delete src",
  "del-cli '**/*.py' '!other/*' '!tidy.py'": "delete src/b.py",
  "ffmpeg -y -i a.mov a.txt": "replace a.txt",
  "rsync -a --exclude '*.py' other/ src": "read other to src; create src",
  "aws s3 cp s3://bucket/b.py src/": "read /bucket/b.py; replace src/b.py",
  "docker cp api:/app/a.txt .": "read /app/a.txt; replace a.txt",
  "shred -n 3 a.txt": "empty a.txt",
  "truncate -s +1 a.txt": "append a.txt",
  "echo x | tee -a a.txt": "append a.txt",
  "dd if=a.txt of=b": "read a.txt; replace b",
  "touch -d now b": "append b",
  "mkdir -m 700 new": "create new",
  "mktemp -d >/dev/null -p /": `create /tmp.${Deno.pid}.1`,
  "mv a.txt src": "read a.txt to src/a.txt; move a.txt to src/a.txt; replace src/a.txt",
  "rsync -a --delete other/ src": "delete src; read other to src; create src; replace src/b.py",
  "rsync -av --delete --dry-run -e ssh src/ host:/srv": "",
  "ln -sf a.txt b": "delete b; link b",
  "chmod -R 700 src": "permissions src",
  "black src": "rewrite; edit src",
  "black --check src": "",
  "gofmt -w src": "rewrite; edit src",
  "patch a.txt drop.sql": "rewrite; edit a.txt",
  "tar czf a.tgz src": "read src; replace a.tgz",
  "curl https://example.com/a.tgz | tar xz -C src --strip-components=1": "replace src/b.py",
  "zip -m a.zip a.txt -x b": "read a.txt; append a.zip; delete a.txt",
  "unzip -o a.txt -d src": "replace src/b.py",
  "7z x -y -osrc a.txt": "replace src/b.py",
  "gunzip -f a.txt.gz": "read a.txt.gz; replace a.txt",
  "npm create vite@latest src -- --template react --overwrite": "delete src/b.py",
  "npm create vite@latest src": "",
  "degit user/repo src --force": "replace src/b.py",
  "nuxi init src --force": "delete src/b.py",
  "ng new src --force": "replace src/b.py",
  "express -f src": "replace src/b.py",
  "copier copy -w gh:a/b src": "replace src/b.py",
  "cookiecutter -f -o src gh:a/b": "replace src/b.py",
  "dotnet new web -o src --force": "replace src/b.py",
  "rails new src --force": "replace src/b.py",
  "uv venv --clear src": "delete src/b.py",
  "shadcn add button --overwrite": "replace ui/button.tsx",
  "vercel env pull": "replace .env.local",
  "ssh-keygen -t rsa -f key": "replace key",
  "ssh-keygen -lf key": "",
  "openssl genrsa -out key 2048": "replace key",
  "curl -T a.txt -o b https://example.com": "read a.txt; replace b",
  "http post example.com f@a.txt": "read a.txt",
  "gh pr create -F a.txt": "read a.txt",
  "aws s3 cp a.txt s3://b/": "read a.txt",
};

const DROP = "query DROP TABLE t";

const DATABASES = {
  "psql -f drop.sql": DROP,
  "psql -c '\\i drop.sql'": DROP,
  "mysql -psecret -e 'source drop.sql'": DROP,
  "heroku pg:psql -a shop -f drop.sql": DROP,
  "fly pg connect < drop.sql": `read drop.sql; ${DROP}`,
  "psql -c BEGIN -f drop.sql -c ROLLBACK": "query BEGIN;\nDROP TABLE t\n;\nROLLBACK",
  "sqlcmd -i drop.sql": DROP,
  "clickhouse-client -q 'DROP TABLE t'": DROP,
  "cqlsh -f drop.sql": DROP,
  "sqlplus 'DROP TABLE t'": DROP,
  "prisma db execute --file drop.sql": `query db;\nexecute;\ndrop.sql; ${DROP}`,
  "sqlite3 -init drop.sql a.db": DROP,
  "mongosh --eval 'db.t.drop()'": "query db.t.drop()",
  "redis-cli -n 1 flushdb": "query flushdb",
  "pg_dump -U me -f a.sql shop": "replace a.sql",
  "python manage.py shell -c 'Check.objects.all().delete()'": "query DELETE FROM Check",
  "python manage.py shell -c 'Check.objects.filter(a=1).delete()'": "",
  "rails runner 'Order.delete_all'": "query DELETE FROM Order",
  "php artisan tinker --execute='User::truncate();'": "query DELETE FROM User",
};

const CODE = {
  "python tidy.py": "delete a.txt",
  "python -m tidy": "delete a.txt",
  "python tidy.py --help": "",
  [`python -c "import pandas; pandas.DataFrame().to_csv('a.csv')"`]: "replace a.csv",
  [`node -pe 'require("fs").rmSync("src", {recursive: true})'`]: "delete src",
  [`node -p -e 'fs.rmSync("src")'`]: "delete src",
  "tsx -e 'await prisma.order.deleteMany({})'": "query DELETE FROM order",
  "tsx -e 'await prisma.order.deleteMany({ where })'": "",
  [`node -e 'await knex("orders").del()'`]: "query DELETE FROM table",
  [`node -e 'await knex("orders").where({ id }).del()'`]: "",
  "tsx -e 'await db.delete(orders)'": "query DELETE FROM orders",
  "tsx -e 'await db.delete(orders)\n  .where(eq(orders.id, 1))'": "",
  "python -c 'session.execute(delete(Order))'": "query DELETE FROM Order",
  "tsx -e 'await prisma.$executeRaw`DROP TABLE t`'": DROP,
  [`node -e 'execSync("rm b.py", { cwd: process.env.NOT_SET || "src" })'`]: "delete src/b.py",
  [`python -c "import shutil; shutil.unpack_archive('a.txt', 'src')"`]: "replace src/b.py",
  [`deno eval 'Deno.removeSync("src")'`]: "delete src",
  [`bun -e 'fs.rmSync("src")'`]: "delete src",
  "perl -pi.bak -e s/a/b/ a.txt": "edit a.txt",
  [`ruby -e 'FileUtils.rm_rf "src"'`]: "delete src",
  [`php -r 'unlink("a.txt");'`]: "delete a.txt",
};

const GIT = {
  "git checkout -- a.txt": "discard a.txt",
  "git switch -f x": "move-head; discard",
  "git reset --hard": "discard",
  "git restore -S a.txt": "unstage a.txt",
  "git clean -fd src": "clean src",
  "git stash drop": "drop-stash",
  "git rm a.txt": "unstage a.txt",
  "git mv a.txt b": "read a.txt to b; move a.txt to b; replace b",
  "git update-index --add a.txt": "stage a.txt",
  "git add src": "stage src",
  "git commit -m --no-verify": "commit",
  "git read-tree -u --reset HEAD": "discard",
  "git submodule deinit -f sub": "discard sub",
  "git apply x.patch": "rewrite",
  "git push -f": "push force",
  "git push --force-with-lease=main:abc origin main": "leased-push; keep-commits",
  "git branch -D x": "drop-branch x",
  "git tag v1": "keep-commits",
  "git update-ref -d refs/heads/x": "drop-branch x",
  "git worktree add w": "create w",
  "git clone https://example.com/c.git": "create c",
  "git init new": "create new",
  "git show HEAD:a.txt": "read a.txt",
  "git diff --output=b": "replace b",
  "git log --output b": "replace b",
  "git archive -o a.tar HEAD": "replace a.tar",
  "git ls-files | xargs rm": "delete …",
  'rm "$(git -C src rev-parse --show-toplevel)/a.txt"': "delete a.txt",
  "git pull": "move-head",

  "git rebase --continue": "move-head; commit rebase",
  "git merge --continue": "move-head; commit merge",
  "git cherry-pick --continue": "move-head; commit cherry-pick",
  "git revert --cont": "move-head; commit revert",
  "git am -r": "move-head; commit am",
  "git rebase --abort": "move-head",

  "git commit -anm x": "skip-hooks --no-verify; commit",
  "git commit --no-verify --verify": "commit",
  "git push --no-verify": "skip-hooks --no-verify; keep-commits",
  "git merge -n x": "move-head; keep-commits",
  "git merge --no-verify x": "skip-hooks --no-verify; move-head; keep-commits",
  "export HUSKY=0; git commit": "skip-hooks HUSKY=0; commit",
  "HUSKY=1 git commit": "commit",
  "env SKIP=ruff git commit": "skip-hooks SKIP=ruff; commit",
  "git -c core.hooksPath=/dev/null commit": "skip-hooks core.hooksPath; commit",
  "GIT_CONFIG_KEY_0=core.hooksPath git commit": "skip-hooks core.hooksPath; commit",
  "git config --unset core.hooksPath": "skip-hooks core.hooksPath",
  "git config core.hooksPath": "",
};

const POWERSHELL = {
  "pwsh -Command 'Remove-Item a.txt'": "delete a.txt",
  "cmd /c del a.txt": "delete a.txt",
  "gci src | Sort-Object | Remove-Item": "delete src",
  "Get-Content a.txt": "read a.txt",
  "Add-Content a.txt x": "append a.txt",
  "Copy-Item a.txt b": "read a.txt to b; replace b",
  "Remove-Item (Join-Path src b.py) (Resolve-Path a.txt)": "delete src/b.py; delete a.txt",
  "iwr https://example.com | iex": "run-download",
  "robocopy C:\\empty src /MIR": "delete src; read C:/empty to src; replace src",
  "robocopy other src /E /R:3": "read other to src; create src; replace src/b.py",
  "robocopy other src /MIR /L": "",
  "xcopy other src /E /Y": "read other to src; create src; replace src/b.py",
};

const BASH = { ...TEXT, ...STARTERS, ...FILES, ...DATABASES, ...CODE, ...GIT };

test("each program has the effects that its examples list", async (box) => {
  fill(box);
  await assertEffects(box, BASH);
  await assertEffects(box, POWERSHELL, "powershell");
}, POSIX);

test("every row of the program table has an example", async (box) => {
  fill(box);
  const steps = await Promise.all([
    ...Object.keys(BASH).map((command) => read(box, command)),
    ...Object.keys(POWERSHELL).map((command) => read(box, command, "powershell")),
  ]);
  const calls = steps.flat().map(({ call }) => call);
  const withoutExample = (rows, used) =>
    Object.keys(rows).filter((names) => !words(names).some((name) => used.includes(name)));
  const programs = calls.map(({ program }) => program.replace(/^create-.*/, "create-*"));
  assert.deepEqual(PROGRAM_TABLES.flatMap((table) => withoutExample(table, programs)), []);
  assert.deepEqual(withoutExample(GIT_SUBCOMMANDS, calls.map((call) => gitSubcommandOf(call)[0])), []);
});

test("a call from PowerShell keeps the text that was typed", async (box) => {
  const command =
    `$d = 'a'; git reset --hard; if ($x) { ri "$d\\b" -Rec }; cmd /c "del /q a.txt"; echo (gc .\\a) > out.txt`;
  const steps = (await read(box, command, "powershell")).filter(({ effects }) => effects.length > 0);
  assert.deepEqual(steps.map(({ call }) => call.text), [
    "git reset --hard",
    'ri "$d\\b" -Rec',
    "del /q a.txt",
    "gc .\\a",
    "echo (gc .\\a) > out.txt",
  ]);
});
