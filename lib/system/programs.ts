import { stat } from "./files.ts";
import { ENVIRONMENT } from "./folders.ts";
import { absolute, isAbsolute, PLATFORM, portable } from "./paths.ts";

/** The file names that a program may have. */
export function programNames(name: string, os = PLATFORM): string[] {
  if (os !== "windows" || /\.(exe|cmd|bat)$/i.test(name)) return [name];
  return [`${name}.exe`, `${name}.cmd`, `${name}.bat`];
}

/** What stands between the folders of PATH and its like. */
export function listSeparator(os = PLATFORM): string {
  return os === "windows" ? ";" : ":";
}

/** The absolute folders on PATH. A relative one would run whatever a project has there. */
export function searchPath(env = ENVIRONMENT, os = PLATFORM): string[] {
  const folders = (env("PATH") ?? "").split(listSeparator(os));
  return folders.filter((folder) => isAbsolute(folder, os)).map((folder) => portable(folder, os));
}

/** The path of a program in the first of `folders` that has it. */
export function which(name: string, folders: readonly string[] = searchPath()): string | undefined {
  for (const folder of folders) {
    for (const file of programNames(name)) {
      const info = stat(isAbsolute(file) ? file : `${folder}/${file}`);
      if (info?.isFile && (PLATFORM === "windows" || (info.mode! & 0o111) !== 0)) {
        return absolute(folder, file);
      }
    }
  }
}

/** How to start an argument list. A Windows `.cmd` shim runs only in cmd.exe, which must not read the arguments. */
export function launch(
  [program, ...args]: readonly string[],
  os = PLATFORM,
): { program: string; args: string[]; windowsRawArguments?: true } {
  if (os !== "windows" || !/\.(cmd|bat)$/i.test(program)) return { program, args };
  const escaped = (text: string) => text.replace(/[()[\]%!^"`<>&|;, *?]/g, "^$&");
  const quoted = (arg: string) => `"${arg.replace(/[\r\n]/g, " ").replace(/(\\*)("|$)/g, "$1$1$2$2")}"`;
  // The arguments are read twice: by cmd.exe, then where the shim passes them on.
  const line = [escaped(program.replaceAll("/", "\\")), ...args.map((arg) => escaped(escaped(quoted(arg))))];
  return { program: "cmd.exe", args: ["/d", "/s", "/c", `"${line.join(" ")}"`], windowsRawArguments: true };
}
