// Serves a script of model turns on loopback, runs a coding agent against it, and prints what the model
// received. A process of its own, so that both can be put in a network namespace.
import { WIRE_FORMATS } from "./wire_formats.ts";

const job = await new Response(Deno.stdin.readable).text();
const { turns } = JSON.parse(job);
const received = [];
const requests = [];

const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  const format = WIRE_FORMATS.find(({ path }) => path.test(new URL(request.url).pathname));
  if (!format || request.method !== "POST") return new Response("{}", { status: 404 });
  const text = await request.text();
  requests.push(text);
  const body = JSON.parse(text);
  const isMain = format.isMain(body);
  if (isMain) received.push(format.news(body));
  const turn = (isMain && turns.shift()) || { text: "Done." };
  return format.answer(turn, { id: requests.length, body });
});

// The address is known only now.
const { argv, cwd, env } = JSON.parse(job.replaceAll("{model}", `http://127.0.0.1:${server.addr.port}`));
const [program, ...args] = argv;
const signal = AbortSignal.timeout(240_000);
const output = await new Deno.Command(program, { args, cwd, env, stdin: "null", clearEnv: true, signal })
  .output();
const decode = (bytes) => new TextDecoder().decode(bytes);
const result = { code: output.code, stdout: decode(output.stdout), stderr: decode(output.stderr) };
await new Response(JSON.stringify({ ...result, received, requests })).body.pipeTo(Deno.stdout.writable);
Deno.exit(0);
