// One request to the scripted model and its reply, in terms that belong to no provider.

export interface Asked {
  model: string;
  /** The names of the tools on offer. Side requests, as for a title, have none. */
  tools: string[];
  /** How many tool results the conversation holds. */
  results: number;
  /** The request as it was sent, to look for instructions in. */
  body: string;
}

export interface ToolCall {
  name: string;
  /** A string is the input of a free-form tool. */
  input: object | string;
}

export interface Said {
  text: string;
  call?: ToolCall;
}

/** An HTTP status is a failure. */
export type Model = (asked: Asked) => Said | number;

/** A provider's API. Each reply is a list of server-sent events, or one JSON document. */
export interface Dialect<Body> {
  path: RegExp;
  read(body: Body, path: string): Omit<Asked, "body">;
  reply(said: Said, context: { id: string; model: string; body: Body; path: string }): Reply;
  failure(status: number, message: string): object;
}

export type Reply = { events: (object | string)[] } | { json: object };

/** What every reply reports, so that totals can be checked. */
export const TOKENS = { input: 1000, cached: 200, output: 50, allInput: 1200, total: 1250 };
