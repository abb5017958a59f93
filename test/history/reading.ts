import { join } from "node:path";
import { readTrace } from "../../src/history/session-file";
import type { Trace } from "../../src/trace/trace";
import { folderWith } from "../support/repository";

export const fileWith = (content: string | Uint8Array) =>
  join(folderWith({ session: content }), "session");
export const read = (content: string | Uint8Array) => readTrace(fileWith(content));
export const callsIn = ({ calls }: Trace) =>
  calls.map(({ kind, resource, status }) => `${kind} ${resource} ${status}`);
export const requestsIn = ({ messages }: Trace) =>
  messages.filter(({ role }) => role === "user").map(({ text }) => text);
