import assert from "node:assert/strict";
import { ROOT } from "../../scripts/workspace.ts";

Deno.test("no module of the shell reader imports itself by way of others, not even for a type", () => {
  const importsOf = (name) =>
    [...Deno.readTextFileSync(`${ROOT}/lib/shell/${name}`).matchAll(/from "\.\/(.+?)"/g)].map(([, target]) =>
      target
    );
  const names = [...Deno.readDirSync(`${ROOT}/lib/shell`)].map(({ name }) => name);
  const inCycle = names.filter((start) => {
    const reached = new Set(importsOf(start));
    for (const name of reached) for (const target of importsOf(name)) reached.add(target);
    return reached.has(start);
  });
  assert.ok(importsOf("shell.ts").includes("walk.ts"));
  assert.deepEqual(inCycle, []);
});
