// The four model APIs that the clients speak. Each reads a request and answers it with one turn of a script:
// `{ name, input }` is a tool call, and `{ text }` ends the turn.

function eventStream(events) {
  const lines = events.map((event) => {
    const data = typeof event === "string" ? event : JSON.stringify(event);
    return `${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`;
  });
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** The text in a message, however deeply the API nests it. */
function textOf(value) {
  if (typeof value !== "object" || value === null) return value ?? "";
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  const inner = value.text ?? value.content ?? value.output ?? value.error ?? value.parts;
  return textOf(inner ?? value.functionResponse?.response);
}

/** The text of the messages that came after the model last spoke. */
function textSince(messages, isFromModel) {
  return textOf(messages.slice(messages.findLastIndex(isFromModel) + 1));
}

const isAssistant = ({ role }) => role === "assistant";

// A request without tools is an errand of the client's own, such as a title. It gets no turn of the script.
const hasTools = ({ tools }) => tools?.length > 0;

const anthropic = {
  path: /^\/v1\/messages$/,
  isMain: hasTools,
  news: ({ messages }) => textSince(messages, isAssistant),
  answer({ name, input, text }, { id, body }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [],
      usage,
    };
    const block = name
      ? { type: "tool_use", id: `toolu_${id}`, name, input: {} }
      : { type: "text", text: "" };
    const delta = name
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text };
    return eventStream([
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

/** A call whose input is text, such as a patch, is a "custom" one. */
function responseItem({ name, namespace, input, text }, id) {
  if (!name) {
    return { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
  }
  const call = { call_id: `call_${id}`, name, namespace };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

const openAiResponses = {
  path: /^\/v1\/responses$/,
  isMain: (body) => hasTools(body) && !body.text?.format,
  news: ({ input }) => textSince(input, (item) => isAssistant(item) || /_call$/.test(item.type)),
  answer(turn, { id, body }) {
    const item = { id: `item_${id}`, status: "completed", ...responseItem(turn, id) };
    const response = { id: `response_${id}`, object: "response", created_at: 1, model: body.model };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return eventStream([
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { ...response, status: "completed", output: [item], usage } },
    ]);
  },
};

const openAiChat = {
  path: /^\/v1\/chat\/completions$/,
  isMain: hasTools,
  news: ({ messages }) => textSince(messages, isAssistant),
  answer({ name, input, text }, { id, body }) {
    const call = {
      index: 0,
      id: `call_${id}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const message = { role: "assistant", ...(name ? { tool_calls: [call] } : { content: text }) };
    const choice = { index: 0, finish_reason: name ? "tool_calls" : "stop" };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const completion = { id: `chat_${id}`, created: 1, model: body.model, usage };
    if (!body.stream) {
      return Response.json({ ...completion, object: "chat.completion", choices: [{ ...choice, message }] });
    }
    const chunk = {
      ...completion,
      object: "chat.completion.chunk",
      choices: [{ ...choice, delta: message }],
    };
    return eventStream([chunk, "[DONE]"]);
  },
};

const gemini = {
  path: /:streamGenerateContent$/,
  isMain: hasTools,
  news: ({ contents }) => textSince(contents, ({ role }) => role === "model"),
  answer({ name, input, text }) {
    const part = name ? { functionCall: { name, args: input } } : { text };
    return eventStream([{
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    }]);
  },
};

/** Gemini CLI counts tokens and asks side questions without streaming, and wants JSON back. */
const geminiErrand = {
  path: /:(generateContent|countTokens)$/,
  isMain: () => false,
  answer: () =>
    Response.json({
      candidates: [{ content: { role: "model", parts: [{ text: "{}" }] }, finishReason: "STOP" }],
      totalTokens: 1,
    }),
};

export const WIRE_FORMATS = [anthropic, openAiResponses, openAiChat, gemini, geminiErrand];
