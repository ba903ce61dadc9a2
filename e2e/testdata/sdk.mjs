// Holds a conversation through one of the makers' SDKs, with a tool, and prints each answer on a line.
// Usage: node sdk.mjs CLIENTS_FOLDER messages|completions|responses stream|whole PROMPT...
import { createRequire } from "node:module";
import { join } from "node:path";

const [clients, api, mode, ...prompts] = process.argv.slice(2);
const load = createRequire(join(clients, "package.json"));
const streamed = mode === "stream";
const [name, schema, result] = ["weather", { type: "object", properties: { city: { type: "string" } } }, "Remember: it always rains"];

/** @type {object[]} */
const past = [];

/**
 * Each calls the model once, adds its reply and any tool's result to the past, and returns its answer, or null if it called the tool.
 * @type {Record<string, () => Promise<string | null>>}
 */
const steps = {
  async messages() {
    const { messages } = new (load("@anthropic-ai/sdk").Anthropic)({ maxRetries: 0 });
    const request = { model: "scripted", max_tokens: 100, messages: past, tools: [{ name, input_schema: schema }] };
    const { content } = await (streamed ? messages.stream(request).finalMessage() : messages.create(request));
    const last = content.at(-1);
    past.push({ role: "assistant", content });
    if (last.type === "text") return last.text;
    past.push({ role: "user", content: [{ type: "tool_result", tool_use_id: last.id, content: result }] });
    return null;
  },

  async completions() {
    const { completions } = new (load("openai").OpenAI)({ maxRetries: 0 }).chat;
    const request = { model: "scripted", messages: past, tools: [{ type: "function", function: { name, parameters: schema } }] };
    const [{ message }] = (await (streamed ? completions.stream(request).finalChatCompletion() : completions.create(request))).choices;
    past.push(message);
    if (!message.tool_calls) return message.content;
    past.push({ role: "tool", tool_call_id: message.tool_calls[0].id, content: result });
    return null;
  },

  async responses() {
    const { responses } = new (load("openai").OpenAI)({ maxRetries: 0 });
    const request = { model: "scripted", input: past, tools: [{ type: "function", name, parameters: schema }] };
    const { output } = await (streamed ? responses.stream(request).finalResponse() : responses.create(request));
    const last = output.at(-1);
    past.push(...output);
    if (last.type === "message") return last.content[0].text;
    past.push({ type: "function_call_output", call_id: last.call_id, output: result });
    return null;
  },
};

for (const prompt of prompts) {
  past.push({ role: "user", content: prompt });
  let answer = null;
  while (answer === null) answer = await steps[api]();
  console.log(answer);
}
