import { TOKENS, type Dialect } from "./exchange";

interface Body {
  tools?: { functionDeclarations?: { name: string }[] }[];
  contents: { parts: object[] }[];
}

const PATH = /\/models\/(?<model>[^:]+):(?:generate|streamGenerate)Content$/;

export const googleContent: Dialect<Body> = {
  path: PATH,

  read: ({ tools = [], contents }, path) => ({
    model: PATH.exec(path)?.groups?.model ?? "",
    tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    results: contents.flatMap(({ parts }) => parts).filter((part) => "functionResponse" in part)
      .length,
  }),

  reply({ text, call }, { model, path }) {
    const calls = call ? [{ functionCall: { name: call.name, args: call.input } }] : [];
    const json = {
      modelVersion: model,
      candidates: [
        { content: { role: "model", parts: [{ text }, ...calls] }, finishReason: "STOP" },
      ],
      usageMetadata: {
        promptTokenCount: TOKENS.allInput,
        cachedContentTokenCount: TOKENS.cached,
        candidatesTokenCount: TOKENS.output,
        totalTokenCount: TOKENS.total,
      },
    };
    return path.includes(":stream") ? { events: [json] } : { json };
  },

  failure: (code, message) => ({ error: { code, message } }),
};
