import { optionsOf } from "../../shell/options.ts";
import { failure } from "../../system/process.ts";
import { Unavailable } from "../../system/unavailable.ts";
import { hasFile } from "../locate.ts";
import { type Checker, findingsIn, flagsMatching } from "./checker.ts";

/** What `go test` has vet look for. A project that never runs `go vet` itself is held to no more. */
const AS_IN_GO_TEST = "atomic bools buildtag errorsas ifaceassert nilfunc printf stringintconv".split(" ")
  .map((analyzer) => `-${analyzer}`);

const ERROR =
  /^(?<code>vet(?:\.exe)?: )?(?<path>[^\s#].*?\.(?:go|mod)):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.*)/gm;

export const goVet: Checker = {
  name: "go vet",
  language: "Go",
  program: "go",
  sources: /\.go$/,
  manifests: /^go\.(mod|work)$/,
  isConfiguredIn: (folder) => hasFile(folder, ["go.mod"]),
  isCheck: ([subcommand]) => subcommand === "vet",
  async check({ program, folder, commands, run }) {
    const named = commands[0] &&
      optionsOf(commands[0].args.slice(1), { valued: "tags vettool C", singleDash: true });
    const flags = named ? flagsMatching(named, /^(?!(vettool|json|fix|diff|v|x|n|C)$)/) : AS_IN_GO_TEST;
    const result = await run([program, "vet", ...flags, "./..."], { GOTOOLCHAIN: "local", GOPROXY: "off" });
    if (/matched no packages/.test(result.stderr)) return undefined;
    if (result.code === 0) return [];
    if (/GOPROXY=off|missing go\.sum entry/.test(result.stderr)) {
      throw new Unavailable("Its modules are not downloaded. Run go mod download.", "setup");
    }
    const errors = findingsIn(result.stderr, { pattern: ERROR, folder });
    if (errors.length === 0) throw failure(result);
    // Code that does not compile comes under the name of its package, and hides the packages that import it.
    const halts = /^# \S+\r?\n(?!# \[)|^vet(\.exe)?: /m.test(result.stderr);
    return errors.map((error) => ({ ...error, code: "", halts }));
  },
};
