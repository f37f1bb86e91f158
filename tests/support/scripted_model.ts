// Serves a script of model turns on loopback, runs the Claude Code client against it, and prints what the model
// received. A process of its own, so that both can be put in a network namespace.
const { client, args, cwd, env, turns } = await new Response(Deno.stdin.readable).json();
const received = [];

function textOf(content) {
  return typeof content === "string"
    ? content
    : content.map((block) => block.text ?? textOf(block.content ?? "")).join("\n");
}

function streamOf(turn, model) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = received.length;
  const events = [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: turn.name
        ? { type: "tool_use", id: `toolu_${id}`, name: turn.name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: turn.name
        ? { type: "input_json_delta", partial_json: JSON.stringify(turn.input) }
        : { type: "text_delta", text: turn.text },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: turn.name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  if (new URL(request.url).pathname !== "/v1/messages") return new Response("{}", { status: 404 });
  const { messages, model, tools } = await request.json();
  // A request without tools is an errand of the client's own, such as a title.
  const main = tools?.length > 0;
  const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  if (main) received.push(news.map(({ content }) => textOf(content)).join("\n"));
  const turn = (main && turns.shift()) || { text: "Done." };
  return new Response(streamOf(turn, model), { headers: { "content-type": "text/event-stream" } });
});

const { code, stdout, stderr } = await new Deno.Command(client, {
  args,
  cwd,
  stdin: "null",
  clearEnv: true,
  signal: AbortSignal.timeout(120_000),
  env: {
    ...env,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.addr.port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
}).output();
const decode = (bytes) => new TextDecoder().decode(bytes);
console.log(JSON.stringify({ code, received, stream: decode(stdout), stderr: decode(stderr) }));
Deno.exit(0);
