// Carries ACP messages between the SDK and an agent's pipes. The SDK's own framing reads ahead
// without bound and waits on a reply to each line of garbage, so one bad agent could sink its host.
import type { Readable, Writable } from "node:stream";
import { methods, type AnyMessage, type Stream } from "@agentclientprotocol/sdk";
import { LIMITS } from "../evidence/limits";
import { refuseLargerThan } from "../platform/documents";
import { fieldsOf, stringOf } from "../trace/fields";

export interface Frame {
  direction: "sent" | "received";
  /** For a response, the method of the request that it answers. */
  method: string;
  message: AnyMessage;
}

export interface WireListener {
  onFrame: (frame: Frame) => void;
  /** A line that is no JSON-RPC message. */
  onGarbage: (line: string) => void;
}

/** Stands for the method of a response that answers no request. */
const UNASKED = "unknown";

const UPDATES_IN_USE =
  /^(agent_(message|thought)_chunk|(tool_call|usage|session_info|config_option|current_mode)_update)$/;

export function wireOf(stdin: Writable, stdout: Readable, listener: WireListener): Stream {
  const unanswered = { sent: new Map<unknown, string>(), received: new Map<unknown, string>() };
  const note = (direction: Frame["direction"], message: AnyMessage) => {
    const { id, method } = fieldsOf(message);
    const asked = unanswered[direction === "sent" ? "received" : "sent"];
    const name = stringOf(method) ?? asked.get(id) ?? UNASKED;
    if (method === undefined) asked.delete(id);
    else if (id !== undefined) unanswered[direction].set(id, name);
    const frame = { direction, method: name, message };
    listener.onFrame(frame);
    return frame;
  };
  const messages = messagesFrom(stdout, listener.onGarbage);
  return {
    readable: new ReadableStream<AnyMessage>(
      {
        async pull(controller) {
          for (let next = await messages.next(); !next.done; next = await messages.next()) {
            const message = forSdk(note("received", next.value));
            if (!message) continue;
            controller.enqueue(message);
            return;
          }
          controller.close();
        },
      },
      { highWaterMark: 0 },
    ),
    writable: new WritableStream<AnyMessage>({
      write(message) {
        note("sent", message);
        stdin.write(`${JSON.stringify(message)}\n`);
      },
    }),
  };
}

/** The SDK logs to the console, and drops, what it does not expect. Such frames are only recorded. */
function forSdk({ method, message }: Frame): AnyMessage | undefined {
  if (method !== methods.client.session.update) return method === UNASKED ? undefined : message;
  const params = fieldsOf(fieldsOf(message).params);
  const update = fieldsOf(params.update);
  if (update.sessionUpdate !== "tool_call") {
    return UPDATES_IN_USE.test(String(update.sessionUpdate)) ? message : undefined;
  }
  // A call's start differs from its updates only in that it would be dropped without a title.
  return {
    ...message,
    params: { ...params, update: { ...update, sessionUpdate: "tool_call_update" } },
  };
}

async function* messagesFrom(stdout: Readable, onGarbage: WireListener["onGarbage"]) {
  let partial = "";
  let total = 0;
  for await (const chunk of stdout.setEncoding("utf8") as AsyncIterable<string>) {
    total += chunk.length;
    refuseLargerThan(LIMITS.trajectoryBytes, total, "The agent's output");
    const [first = "", ...others] = chunk.split("\n");
    const lines = [partial + first, ...others];
    refuseLargerThan(LIMITS.frameBytes, partial.length + first.length, "A message from the agent");
    partial = lines.pop() ?? "";
    yield* lines.flatMap((line) => messageIn(line, onGarbage));
  }
  yield* messageIn(partial, onGarbage);
}

function messageIn(line: string, onGarbage: WireListener["onGarbage"]): AnyMessage[] {
  const message = line.includes('"jsonrpc"') ? parsed(line) : undefined;
  if (fieldsOf(message).jsonrpc === "2.0") return [message as AnyMessage];
  if (line.trim()) onGarbage(line);
  return [];
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}
