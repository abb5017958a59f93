// Turns an agent's tool call updates into canonical events.
import { isDeepStrictEqual } from "node:util";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { boundedOutput, bounding, type Output, type Redact } from "../platform/process/output";
import { callFactsOf, type Roots } from "../trace/canonical";
import type { CallFacts, TraceEvent } from "../trace/events";
import type { Quirks } from "./quirks/quirks";
import { redactValue } from "./redaction";
import { mergeCall, terminalPieceOf, toolUseOf, type MergedCall, type ToolUse } from "./tool-use";

type Result = Extract<TraceEvent, { type: "tool-call-result" }>;

interface Tracked {
  call: MergedCall;
  facts: CallFacts;
  terminal?: Output;
  result?: Result;
}

export interface CallLog {
  /** The events that this update brings. They are redacted. */
  take: (update: ToolCallUpdate, quirks: Quirks) => TraceEvent[];
  /** Some agents describe a call only in their request for permission, and then just update it. */
  expect: (described: ToolCallUpdate) => void;
  find: (toolCallId: string) => MergedCall | undefined;
  allFacts: () => CallFacts[];
}

export function callLog(roots: Roots, redact: Redact): CallLog {
  const calls = new Map<string, Tracked>();
  const expected = new Map<string, MergedCall>();
  const storable = bounding(redact);

  const resultOf = ({ call, terminal }: Tracked, { output, exitCode }: ToolUse): Result => {
    const text = terminal ?? boundedOutput(redact);
    if (!terminal) text.add(output);
    const isError = call.status === "failed" || (exitCode ?? 0) !== 0;
    const toolCallId = redact(call.toolCallId);
    return { type: "tool-call-result", toolCallId, content: text.text(), isError, exitCode };
  };

  return {
    take(update, quirks) {
      const before = calls.get(update.toolCallId);
      const call = mergeCall(before?.call ?? expected.get(update.toolCallId), update);
      const use = toolUseOf(call, quirks);
      const facts = callFactsOf(redactValue({ ...use, output: undefined }, storable), roots);
      const tracked: Tracked = { ...before, call, facts };
      calls.set(update.toolCallId, tracked);
      const piece = terminalPieceOf(update);
      if (piece) (tracked.terminal ??= boundedOutput(redact)).add(piece);

      const events: TraceEvent[] = [];
      if (!isDeepStrictEqual(facts, before?.facts)) {
        const type = before ? "tool-call-updated" : "tool-call-started";
        events.push({ type, toolCallId: redact(call.toolCallId), ...facts });
      }
      if (call.status === "completed" || call.status === "failed") {
        tracked.result = resultOf(tracked, use);
        if (!isDeepStrictEqual(tracked.result, before?.result)) events.push(tracked.result);
      }
      return events;
    },
    expect: (described) => expected.set(described.toolCallId, mergeCall(undefined, described)),
    find: (toolCallId) => calls.get(toolCallId)?.call,
    allFacts: () => [...calls.values()].map(({ facts }) => facts),
  };
}
