import { TOKENS, type Dialect } from "./exchange";

interface Body {
  model: string;
  stream?: boolean;
  tools?: { name: string }[];
  messages: { content: string | { type: string }[] }[];
}

const ERRORS: Record<number, string> = { 401: "authentication_error", 429: "rate_limit_error" };

export const anthropicMessages: Dialect<Body> = {
  path: /\/v1\/messages$/,

  read({ model, tools = [], messages }) {
    const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    const results = blocks.filter(({ type }) => type === "tool_result").length;
    return { model, tools: tools.map(({ name }) => name), results };
  },

  reply({ text, call }, { id, model, body }) {
    const usage = { input_tokens: TOKENS.input, cache_read_input_tokens: TOKENS.cached };
    const message = { type: "message", id: `msg_${id}`, role: "assistant", model };
    const use = call && { type: "tool_use", id: `toolu_${id}`, ...call };
    const end = { stop_reason: call ? "tool_use" : "end_turn" };
    const spent = { ...usage, output_tokens: TOKENS.output };
    if (!body.stream) {
      const content = [{ type: "text", text }, ...(use ? [use] : [])];
      return { json: { ...message, ...end, content, usage: spent } };
    }
    const block = (index: number, empty: object, delta: object) => [
      { type: "content_block_start", index, content_block: empty },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
    const input = { type: "input_json_delta", partial_json: JSON.stringify(call?.input) };
    return {
      events: [
        {
          type: "message_start",
          message: { ...message, content: [], usage: { ...usage, output_tokens: 0 } },
        },
        ...block(0, { type: "text", text: "" }, { type: "text_delta", text }),
        ...(use ? block(1, { ...use, input: {} }, input) : []),
        { type: "message_delta", delta: end, usage: spent },
        { type: "message_stop" },
      ],
    };
  },

  failure: (status, message) => ({
    type: "error",
    error: { type: ERRORS[status] ?? "api_error", message },
  }),
};
