// What a run did, in terms that belong to no agent. A trial's trajectory.jsonl is a list of these,
// and every session reader produces them.
import { Type, type Static } from "@sinclair/typebox";

export const ToolKind = Type.Union([
  Type.Literal("read"),
  Type.Literal("edit"),
  Type.Literal("delete"),
  Type.Literal("move"),
  Type.Literal("search"),
  Type.Literal("execute"),
  Type.Literal("think"),
  Type.Literal("fetch"),
  Type.Literal("switch_mode"),
  Type.Literal("other"),
]);
export type ToolKind = Static<typeof ToolKind>;

/** One call's change to one file. The texts may be snippets; `oldText` is absent for a new file. */
export const Edit = Type.Object({
  path: Type.String(),
  oldText: Type.Optional(Type.String()),
  newText: Type.String(),
});
export type Edit = Static<typeof Edit>;

export const CallFacts = Type.Object({
  /** The agent's own name for the tool. */
  toolName: Type.String(),
  kind: ToolKind,
  /** What the tool does, in a word that is the same for every agent. Absent for unknown tools. */
  operation: Type.Optional(Type.String()),
  title: Type.Optional(Type.String()),
  /** A file relative to the run's root, a search pattern, a URL or a command. */
  resource: Type.Optional(Type.String()),
  command: Type.Optional(Type.String()),
  /** Equal for calls with equal arguments, wherever each run was rooted. */
  argumentsKey: Type.String(),
  /** The call named a path outside the run's root. */
  outside: Type.Optional(Type.Boolean()),
  input: Type.Optional(Type.Unknown()),
  edits: Type.Optional(Type.Array(Edit)),
});
export type CallFacts = Static<typeof CallFacts>;

const event = <Name extends string, Fields extends Parameters<typeof Type.Object>[0]>(
  type: Name,
  fields: Fields,
) => Type.Object({ type: Type.Literal(type), at: Type.Optional(Type.Number()), ...fields });

const toolCallId = Type.String();

/** `at` is in epoch milliseconds, and absent where the source recorded no time. */
export const TraceEvent = Type.Union([
  /** What the person typed. It opens a turn. */
  event("user-message", { text: Type.String() }),
  /** Neighbouring pieces on one channel are one message. A notice is the program's, not the model's. */
  event("agent-message", {
    text: Type.String(),
    channel: Type.Union([Type.Literal("text"), Type.Literal("thought"), Type.Literal("notice")]),
  }),
  event("tool-call-started", { toolCallId, ...CallFacts.properties }),
  /** Replaces the call's facts: some agents start a call with placeholders. */
  event("tool-call-updated", { toolCallId, ...CallFacts.properties }),
  event("tool-call-result", {
    toolCallId,
    content: Type.String(),
    isError: Type.Boolean(),
    exitCode: Type.Optional(Type.Number()),
  }),
  /** A redacted ACP frame. `method` names the request that a response answers. */
  event("protocol-frame", {
    direction: Type.Union([Type.Literal("sent"), Type.Literal("received")]),
    method: Type.String(),
    sessionId: Type.Optional(Type.String()),
    frame: Type.Optional(Type.Unknown()),
  }),
]);
export type TraceEvent = Static<typeof TraceEvent>;
