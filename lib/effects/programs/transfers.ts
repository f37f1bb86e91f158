// Programs that fetch from the network, or send files to it.
import { basename } from "@std/path/posix";
import { DOWNLOADED, REMOTE } from "../../shell/markers.ts";
import { type Call, hostPath } from "../../shell/scope.ts";
import type { Disk, Effect, Program, Programs } from "../effect.ts";
import { optionsOf } from "../../shell/options.ts";
import { copies, prints, reads, writes } from "./build.ts";

const download: Program = (call) => {
  const isCurl = call.program === "curl";
  const data = isCurl ? "d F T data data-binary data-urlencode json form upload-file" : "post-file body-file";
  const output = isCurl ? "o output" : "O output-document";
  const options = optionsOf(call.args, { valued: `${data} ${output} H X u A e header request user` });
  const uploads = options.values("T upload-file post-file body-file");
  const sent = options.values(data).flatMap((value) => /^(?:[^=@]*=?)[@<]([^;]+)/.exec(value)?.[1] ?? []);
  const byName = options.values(output).length === 0 && (isCurl ? options.has("O remote-name") : true);
  const named = options.operands.filter((url) => byName && url.includes("://")).map((url) =>
    basename(url.split("?")[0])
  );
  const files = [...options.values(output), ...named].filter((file) => file !== "-");
  // wget picks another name where one is taken.
  const how = isCurl || !byName ? "replace" : "append";
  return [
    ...reads(call, [...uploads, ...sent]),
    ...writes(call, files, { how, text: DOWNLOADED }),
    prints(DOWNLOADED),
  ];
};

/** The effects on this machine of copying to or from a bucket or a container, whose paths are written `name:path`. */
export function transfers(
  call: Call,
  { operands, disk }: { operands: readonly string[]; disk: Disk },
): Effect[] {
  const sources = operands.slice(0, -1).map((path) => path.replace(/^[^/]{2,}:\/*/, `${REMOTE}/`));
  const destination = operands.at(-1) ?? "";
  const isDownload = !/^[^/]{2,}:|^-$/.test(destination);
  const fetched = isDownload ? copies(call, { sources, destination, disk }) : [];
  return [...reads(call, sources), ...fetched.filter(({ kind }) => kind === "write")];
}

export const TRANSFER_PROGRAMS: Programs = {
  "curl wget": download,
  "http https xh"(call) {
    const files = call.args.flatMap((arg) => /@([^@]+)$/.exec(arg)?.[1] ?? []);
    return [...reads(call, files), prints(DOWNLOADED)];
  },
  "gh glab"(call) {
    if (/^(pr|mr) (checkout|merge)\b/.test(call.args.join(" "))) {
      return [{ kind: "move-head", cwd: hostPath(call.scope, ".") }];
    }
    const uploads = /^(gist create|release (upload|create))/.test(call.args.join(" "));
    const bodies = optionsOf(call.args, { valued: "F body-file" }).values("F body-file");
    return reads(call, [...uploads ? optionsOf(call.args).operands : [], ...bodies]);
  },
  "aws gsutil gcloud rclone"(call, disk) {
    const { operands } = optionsOf(call.args, { valued: "exclude include" });
    const verb = operands.findIndex((word) => /^(cp|mv|sync|copy|rsync)$/.test(word));
    return verb < 0 ? [] : transfers(call, { operands: operands.slice(verb + 1), disk });
  },
};
