// A model on loopback that speaks the APIs of Anthropic, OpenAI and Google, and keeps every request.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text } from "node:stream/consumers";

const newId = (prefix) => prefix + randomUUID().replaceAll("-", "");
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

function asAnthropic({ say, tool, input }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = tool ? { type: "tool_use", id: newId("toolu_"), name: tool, input: {} } : { type: "text", text: "" };
  const delta = tool ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text: say };
  return named([
    { type: "message_start", message: { id: newId("msg_"), type: "message", role: "assistant", model: "mock", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

// Codex's models reach every tool through a script.
function asOpenAi({ say, tool, input }) {
  const id = newId("resp_");
  const item = tool
    ? { type: "custom_tool_call", id: newId("ctc_"), call_id: newId("call_"), name: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` }
    : { type: "message", id: newId("msg_"), role: "assistant", content: [{ type: "output_text", text: say }] };
  return named([
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ]);
}

function asChatCompletion({ say, tool, input }) {
  const id = newId("chatcmpl-");
  const call = { index: 0, id: newId("call_"), type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
  const delta = tool ? { role: "assistant", tool_calls: [call] } : { role: "assistant", content: say };
  const chunks = [
    { choices: [{ index: 0, delta }] },
    { choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } },
  ];
  const lines = chunks.map((chunk) => JSON.stringify({ id, object: "chat.completion.chunk", created: 1, model: "m1", ...chunk }));
  return [...lines, "[DONE]"].map((line) => `data: ${line}\n\n`).join("");
}

function asGoogle({ say, tool, input }) {
  const part = tool ? { functionCall: { name: tool, args: input } } : { text: say };
  const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
  return `data: ${JSON.stringify({ candidates, usageMetadata: { promptTokenCount: 1, totalTokenCount: 2 } })}\n\n`;
}

const apis = [
  [/^\/v1\/messages(\?|$)/, asAnthropic],
  [/^\/v1\/responses$/, asOpenAi],
  [/^\/v1\/chat\/completions$/, asChatCompletion],
  [/:streamGenerateContent/, asGoogle],
];

// `model.steps` are its next answers, each { say }, { tool, input } or a function from the request to one.
// After the last it says "Understood."
// With `tls`, a key and a certificate, it speaks HTTPS.
export async function startModel(tls) {
  const model = { steps: [], requests: [] };
  const server = (tls ? createSecureServer : createServer)(tls ?? {}, async (request, response) => {
    const body = await text(request);
    const [, render] = apis.find(([path]) => path.test(request.url)) ?? [];
    if (!render || request.method !== "POST") return response.writeHead(404).end();
    model.requests.push(body);
    model.lastPath = request.url;
    const step = model.steps.shift() ?? { say: "Understood." };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(render(typeof step === "function" ? step(JSON.parse(body)) : step));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return Object.assign(model, { port, url: `http://127.0.0.1:${port}`, close: () => server.close() });
}
