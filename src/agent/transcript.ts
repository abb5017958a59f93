// All that a session leaves in its trajectory passes through here, and is redacted on the way.
import type { ContentChunk, Cost, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { bounding } from "../platform/process/output";
import type { TraceEvent } from "../trace/events";
import { fieldsOf, stringOf } from "../trace/fields";
import { callLog, type CallLog } from "./calls";
import type { Quirks, Trouble } from "./quirks/quirks";
import { redactValue } from "./redaction";
import type { SessionRequest } from "./session";
import { redactedStream, withoutPieces } from "./streamed-text";
import type { Frame } from "./wire";

type Channel = Extract<TraceEvent, { type: "agent-message" }>["channel"];

export interface Transcript {
  frame: (frame: Frame) => void;
  prompt: (text: string) => void;
  update: (update: SessionUpdate, quirks: Quirks) => void;
  /** Passes on text that was held back in case more would follow. */
  flush: () => void;
  calls: CallLog;
  turn: Readonly<TurnSoFar>;
}

export interface TurnSoFar {
  /** Grows whenever the model says something or starts a call. */
  steps: number;
  /** The provider's failure that the turn has not got past. */
  trouble?: Trouble;
  cost?: Cost;
}

export function transcriptOf(
  { root, temp, redact }: Pick<SessionRequest, "root" | "temp" | "redact">,
  emit: (event: TraceEvent) => void,
): Transcript {
  const calls = callLog({ root, temp }, redact);
  const stream = redactedStream(redact);
  const turn: TurnSoFar = { steps: 0 };
  let channel: Channel = "text";

  const say = (text: string) => {
    if (text) emit({ type: "agent-message", channel, text });
  };
  const flush = () => say(stream.flush());
  const step = () => {
    turn.steps += 1;
    if (!turn.trouble?.isFinal) turn.trouble = undefined;
  };
  const hear = (chunk: ContentChunk, usual: Channel, quirks: Quirks) => {
    if (chunk.content.type !== "text") return;
    const { text } = chunk.content;
    const next = usual === "text" && quirks.isNotice?.(text, chunk) ? "notice" : usual;
    if (next !== channel) flush();
    channel = next;
    say(stream.add(text));
    if (channel !== "notice") step();
    else if (turn.trouble?.isFinal) turn.trouble = { isFinal: true, text };
  };
  const watch = (update: ToolCallUpdate, quirks: Quirks) => {
    if (!calls.find(update.toolCallId)) {
      flush();
      step();
    }
    for (const event of calls.take(update, quirks)) emit(event);
  };

  return {
    calls,
    turn,
    flush,
    prompt(text) {
      flush();
      emit({ type: "user-message", text: redact(text) });
    },
    frame({ direction, method, message }) {
      const { params, result } = fieldsOf(message);
      const sessionId = stringOf(fieldsOf(params ?? result).sessionId);
      const facts = { direction, method, sessionId, frame: withoutPieces(message) };
      emit({ type: "protocol-frame", ...redactValue(facts, bounding(redact)) });
    },
    update(update, quirks) {
      const trouble = quirks.troubleIn?.(update);
      if (trouble && !turn.trouble?.isFinal) turn.trouble = trouble;
      if (update.sessionUpdate === "agent_message_chunk") hear(update, "text", quirks);
      if (update.sessionUpdate === "agent_thought_chunk") hear(update, "thought", quirks);
      if (update.sessionUpdate === "tool_call_update") watch(update, quirks);
      if (update.sessionUpdate === "usage_update") turn.cost = update.cost ?? turn.cost;
    },
  };
}
