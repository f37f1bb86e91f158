import assert from "node:assert/strict";
import { createSandbox } from "../../scripts/sandbox.ts";

export const WINDOWS = Deno.build.os === "windows";

/** A test with a sandbox of its own. `posix` marks one that needs shell scripts, links, modes or signals. */
export function test(name, body, { posix = false, ignore = false, ...options } = {}) {
  Deno.test(
    { name, ignore: ignore || (posix && WINDOWS), sanitizeOps: false, sanitizeResources: false },
    async () => {
      const box = createSandbox(options);
      try {
        await body(box);
      } finally {
        box.remove();
      }
    },
  );
}

export const POSIX = { posix: true };

export function assertSilent({ code, stdout, stderr }) {
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: "", stderr: "" });
}

/** Every file below a folder with its bytes, to show that nothing changed. */
export function snapshot(folder, files = {}) {
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(folder)) {
    const path = `${folder}/${name}`;
    files[path] = isDirectory ? "folder" : isSymlink ? "link" : Deno.readFileSync(path).toBase64();
    if (isDirectory) snapshot(path, files);
  }
  return files;
}

/** Puts a program first on PATH that notes its arguments and then runs the real one. Returns the notes. */
export function spyOn(box, name) {
  const real = box.env.PATH.split(":").slice(1).map((folder) => `${folder}/${name}`).find(box.exists);
  const notes = `${box.top}/${name}.calls`;
  box.script(`${box.bin}/${name}`, `echo "$1 $2" >> '${notes}'\nexec '${real}' "$@"`);
  return () => (box.exists(notes) ? box.read(notes).trim().split("\n") : []);
}

/** A PATH with only the named programs on it. */
export function pathWith(box, names) {
  const folder = Deno.makeTempDirSync({ dir: box.top });
  for (const name of names) {
    Deno.symlinkSync(
      box.env.PATH.split(":").map((place) => `${place}/${name}`).find(box.exists),
      `${folder}/${name}`,
    );
  }
  return { PATH: folder };
}

/** Waits for a condition, and fails rather than hang. */
export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 6_000, `Still false: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** Whether the process whose id is in a file still runs. */
export function isAlive(box, pidFile) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", box.read(pidFile).trim()] })
    .outputSync();
  return /^[^Z\s]/.test(new TextDecoder().decode(stdout).trim());
}
