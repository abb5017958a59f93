// Folds a run's events into what the views show. It keeps no input and no output, so its size
// follows the number of calls.
import type { CallFacts, TraceEvent } from "./events";

export interface Call extends Omit<CallFacts, "toolName" | "input" | "edits"> {
  id: string;
  /** The agent's own name for the tool. */
  tool: string;
  /** `unfinished` is a call that had no result when its run ended. */
  status: "completed" | "failed" | "running" | "unfinished";
  exitCode?: number;
  /** From 1. */
  turn: number;
  editedPaths: string[];
  startedAt?: number;
  endedAt?: number;
}

export interface Message {
  role: "user" | "agent";
  channel: "text" | "thought" | "notice";
  text: string;
  /** The index of the call that comes next. */
  before: number;
  turn: number;
}

export interface FrameFacts {
  sent: number;
  received: number;
  /** In the order they were first seen. */
  methods: { method: string; count: number }[];
  sessionIds: string[];
}

export interface Trace {
  calls: Call[];
  messages: Message[];
  frames: FrameFacts;
}

export interface TraceFold {
  /** Its lists grow in place. A call or message that changes is replaced by a new object. */
  trace: Trace;
  add: (event: TraceEvent) => void;
  /** The run has ended, so calls that are still running never will. */
  close: () => void;
}

export function traceFold(): TraceFold {
  const frames: FrameFacts = { sent: 0, received: 0, methods: [], sessionIds: [] };
  const trace: Trace = { calls: [], messages: [], frames };
  const { calls, messages } = trace;
  const indexes = new Map<string, number>();
  let requests = 0;

  function add(event: TraceEvent): void {
    const turn = Math.max(requests, 1);
    switch (event.type) {
      case "user-message": {
        const { text } = event;
        messages.push({
          role: "user",
          channel: "text",
          text,
          before: calls.length,
          turn: ++requests,
        });
        return;
      }
      case "agent-message": {
        const { channel, text } = event;
        const last = messages.at(-1);
        if (last?.role === "agent" && last.channel === channel && last.before === calls.length) {
          messages[messages.length - 1] = { ...last, text: last.text + text };
        } else messages.push({ role: "agent", channel, text, before: calls.length, turn });
        return;
      }
      case "tool-call-started":
      case "tool-call-updated": {
        const { toolCallId: id, at } = event;
        const known = event.type === "tool-call-updated" ? indexes.get(id) : undefined;
        const index = known ?? calls.length;
        indexes.set(id, index);
        calls[index] = callOf(
          id,
          event,
          calls[index] ?? { status: "running", turn, startedAt: at },
        );
        return;
      }
      case "tool-call-result": {
        const index = indexes.get(event.toolCallId) ?? calls.length;
        const call = calls[index];
        const { isError, exitCode, at: endedAt } = event;
        const status = isError || exitCode ? "failed" : "completed";
        if (call) calls[index] = { ...call, status, exitCode, endedAt };
        return;
      }
      case "protocol-frame":
        countFrame(frames, event);
    }
  }

  function close(): void {
    calls.forEach((call, index) => {
      if (call.status === "running") calls[index] = { ...call, status: "unfinished" };
    });
  }

  return { trace, add, close };
}

type Progress = Pick<Call, "status" | "exitCode" | "turn" | "startedAt" | "endedAt">;

function callOf(id: string, facts: CallFacts, progress: Progress): Call {
  const {
    toolName: tool,
    kind,
    operation,
    title,
    resource,
    command,
    argumentsKey,
    outside,
  } = facts;
  const { status, exitCode, turn, startedAt, endedAt } = progress;
  const editedPaths = facts.edits?.length
    ? [...new Set(facts.edits.map(({ path }) => path))]
    : resource && (kind === "edit" || kind === "delete" || kind === "move")
      ? [resource]
      : [];
  // prettier-ignore
  return {
    id, tool, kind, operation, title, resource, command, argumentsKey, outside, editedPaths,
    status, exitCode, turn, startedAt, endedAt,
  };
}

function countFrame(
  frames: FrameFacts,
  { direction, method, sessionId }: Extract<TraceEvent, { type: "protocol-frame" }>,
): void {
  frames[direction]++;
  const seen = frames.methods.find((entry) => entry.method === method);
  if (seen) seen.count++;
  else frames.methods.push({ method, count: 1 });
  if (sessionId && !frames.sessionIds.includes(sessionId)) frames.sessionIds.push(sessionId);
}

/** The event without its input, output, edited text or frame. It folds to the same trace. */
export function withoutBodies(event: TraceEvent): TraceEvent {
  switch (event.type) {
    case "tool-call-started":
    case "tool-call-updated": {
      const edits = event.edits?.map(({ path, oldText }) => ({
        path,
        oldText: oldText && "",
        newText: "",
      }));
      return { ...event, input: undefined, edits };
    }
    case "tool-call-result":
      return { ...event, content: "" };
    case "protocol-frame":
      return { ...event, frame: undefined };
    default:
      return event;
  }
}
