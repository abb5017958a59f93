import { TOKENS, type Dialect, type ToolCall } from "./exchange";

/** A namespace is a tool that holds others. */
interface Tool {
  name?: string;
  tools?: Tool[];
}

interface ResponsesBody {
  model: string;
  tools?: Tool[];
  input: (Tool & { type?: string })[];
  text?: { format?: object };
}

interface ChatBody {
  model: string;
  stream?: boolean;
  tools?: { function?: { name: string } }[];
  messages: { role: string }[];
}

const failure = (status: number, message: string) => ({
  error: { message, code: status === 429 ? "rate_limit_exceeded" : null },
});

const namesOf = ({ name, tools }: Tool): string[] =>
  tools?.flatMap(namesOf) ?? (name ? [name] : []);

export const openaiResponses: Dialect<ResponsesBody> = {
  path: /\/v1\/responses$/,

  read({ model, tools = [], input, text }) {
    const offered = [...tools, ...input.filter((item) => item.tools)].flatMap(namesOf);
    const results = input.filter(({ type }) => type?.endsWith("call_output")).length;
    // The request for a title lists tools too, and is told apart by its fixed format.
    return { model, tools: text?.format ? [] : offered, results };
  },

  reply({ text, call }, { id, model }) {
    const message = { type: "message", id: `msg_${id}`, role: "assistant" };
    const spoken = { ...message, content: [{ type: "output_text", text }] };
    const calls = call ? [itemOf(call, id)] : [];
    const usage = {
      input_tokens: TOKENS.allInput,
      input_tokens_details: { cached_tokens: TOKENS.cached },
      output_tokens: TOKENS.output,
      total_tokens: TOKENS.total,
    };
    const response = { id: `resp_${id}`, model };
    return {
      events: [
        { type: "response.created", response },
        { type: "response.output_item.added", item: { ...message, content: [] } },
        { type: "response.output_text.delta", item_id: message.id, delta: text },
        ...[spoken, ...calls].map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { ...response, usage } },
      ],
    };
  },

  failure,
};

function itemOf({ name, input }: ToolCall, id: string) {
  const item = { name, call_id: `call_${id}` };
  return typeof input === "string"
    ? { ...item, type: "custom_tool_call", input }
    : { ...item, type: "function_call", arguments: JSON.stringify(input) };
}

export const openaiChat: Dialect<ChatBody> = {
  path: /\/v1\/chat\/completions$/,

  read: ({ model, tools = [], messages }) => ({
    model,
    tools: tools.flatMap((tool) => tool.function?.name ?? []),
    results: messages.filter(({ role }) => role === "tool").length,
  }),

  reply({ text, call }, { id, model, body }) {
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const message = {
      role: "assistant",
      content: text,
      tool_calls: called && [{ index: 0, id: `call_${id}`, type: "function", function: called }],
    };
    const usage = {
      prompt_tokens: TOKENS.allInput,
      prompt_tokens_details: { cached_tokens: TOKENS.cached },
      completion_tokens: TOKENS.output,
      total_tokens: TOKENS.total,
    };
    const completion = (part: object) => ({
      id: `chat_${id}`,
      model,
      choices: [{ index: 0, ...part, finish_reason: call ? "tool_calls" : "stop" }],
      usage,
    });
    return body.stream
      ? { events: [completion({ delta: message }), "[DONE]"] }
      : { json: completion({ message }) };
  },

  failure,
};
