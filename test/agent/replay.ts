// Agents for tests: recordings of the real ones, and made-up ones in the same form.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../support/repository";

/** The replayed agent puts its own folder in place of this one. */
export const ROOT = "/workspace/demo";

export const AGENTS = ["claude", "codex", "gemini", "opencode"];

const linesOf = (path: string) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export function recording(name: string) {
  return linesOf(join(import.meta.dirname, "fixtures", `${name}.jsonl`));
}

export function replaying(...entries: (object | object[])[]) {
  const folder = folderWith({ "recording.json": JSON.stringify(entries.flat()) });
  const program = join(import.meta.dirname, "replay-agent.mjs");
  return { argv: [process.execPath, program, join(folder, "recording.json")] };
}

/** The pid, arguments and environment of each time that the agent was started. */
export function startsOf({ argv }: { argv: string[] }) {
  return linesOf(`${argv[2]}.starts`);
}

/** A real agent's frames up to its prompt. */
export function openingOf(agent: string) {
  const story = recording(`${agent}-story`);
  const prompt = story.findIndex(({ frame }) => frame.method === "session/prompt");
  return [...story.slice(0, prompt), on("session/prompt")];
}

/** A made-up agent's frames up to its prompt. */
export function opening(session: object = {}, name = "newcomer") {
  return [
    ...answering("initialize", { protocolVersion: 1, agentInfo: { name, version: "1.0" } }),
    ...answering("session/new", { sessionId: "s", ...session }),
    on("session/prompt"),
  ];
}

export const sends = (frame: object) => ({ dir: "agent->client", frame });
export const on = (method: string) => ({ dir: "client->agent", frame: { id: method, method } });
export const answering = (method: string, result: unknown) => [
  on(method),
  sends({ id: method, result }),
];
export const refusing = (method: string, error: object) => [
  on(method),
  sends({ id: method, error }),
];

export const update = (sessionUpdate: string, fields: object) =>
  sends({
    method: "session/update",
    params: { sessionId: "s", update: { sessionUpdate, ...fields } },
  });
export const says = (text: string) =>
  update("agent_message_chunk", { content: { type: "text", text } });
export const ends = (stopReason = "end_turn", more = {}) =>
  sends({ id: "session/prompt", result: { stopReason, ...more } });
export const fails = (error: object) => sends({ id: "session/prompt", error });

const OPTIONS = ["allow_always", "allow_once", "reject_once"];

export function asks(toolCall: object, kinds = OPTIONS) {
  const options = kinds.map((kind) => ({ optionId: kind, name: kind, kind }));
  const params = { sessionId: "s", toolCall: { toolCallId: "c", ...toolCall }, options };
  return sends({ id: "question", method: "session/request_permission", params });
}

export function select(id: string, values: string[], currentValue = values[0]) {
  const options = values.map((value) => ({ value, name: value }));
  return { id, name: id, type: "select", currentValue, options };
}
