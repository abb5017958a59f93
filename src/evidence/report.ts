// What an agent said of itself, and what became of one session with it.
import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "./shapes";

/** The agent gave up or was stopped at a limit that every trial has: the trial failed. */
const FAILING_ENDS = ["timeout", "turn-limit", "token-limit", "refusal"] as const;

/** Something outside the variant ended the trial: it is not judged. */
export const UNJUDGED_ENDS = [
  "sign-in",
  "rate-limit",
  "provider-error",
  "crash",
  "setup-failed",
  "not-acknowledged",
  "permission-unanswered",
  "permission-rejected",
  "cancelled",
  "interrupted",
  "host-error",
] as const;

export const Ending = Type.Object({
  reason: oneOf("completed", ...FAILING_ENDS, ...UNJUDGED_ENDS),
  detail: Type.Optional(Type.String()),
});
export type Ending = Static<typeof Ending>;

/** A figure that was not recorded, or is known to be partial, is absent. */
export const Metrics = Type.Partial(
  Type.Object({
    calls: Type.Integer(),
    /** Calls that named a path outside the trial. */
    outsideCalls: Type.Integer(),
    /** Input tokens that were not read from a cache. */
    inputTokens: Type.Integer(),
    cachedTokens: Type.Integer(),
    outputTokens: Type.Integer(),
    totalTokens: Type.Integer(),
    costUsd: Type.Number(),
    /** `computed` is from tokens and the user's prices. */
    costSource: oneOf("reported", "computed"),
  }),
);
export type Metrics = Static<typeof Metrics>;

/** One session option: `model`, `mode` or another id that the agent offers. */
export const Setting = Type.Object({
  id: Type.String(),
  requested: Type.Optional(Type.String()),
  observed: Type.Optional(Type.String()),
  /** `accepted` is an offered value that was set without error by an agent that reads nothing back. */
  basis: oneOf("read-back", "accepted", "default", "refused"),
});
export type Setting = Static<typeof Setting>;

export const AgentReport = Type.Object({
  ending: Ending,
  sessionId: Type.Optional(Type.String()),
  stopReason: Type.Optional(Type.String()),
  settings: Type.Array(Setting),
  /** From the prompt to its end, less the time spent waiting for a person. */
  durationMs: Type.Optional(Type.Number()),
  metrics: Metrics,
  /** The limits that really held, each in a few words. */
  enforced: Type.Array(Type.String()),
  /** The redacted end of the agent's stderr. */
  stderr: Type.Optional(Type.String()),
});
export type AgentReport = Static<typeof AgentReport>;

export const Choice = Type.Object({ value: Type.String(), label: Type.String() });
export type Choice = Static<typeof Choice>;

export const OfferedOption = Type.Object({
  id: Type.String(),
  label: Type.String(),
  current: Type.Optional(Type.String()),
  choices: Type.Array(Choice),
});
export type OfferedOption = Static<typeof OfferedOption>;

/** What a session showed before any prompt. It never holds the agent's command or environment. */
export const AgentOffer = Type.Object({
  /** The name that the agent reports, which also selects its quirks. */
  name: Type.String(),
  title: Type.String(),
  version: Type.Optional(Type.String()),
  /** The model is the option with the id `model`. */
  options: Type.Array(OfferedOption),
});
export type AgentOffer = Static<typeof AgentOffer>;

/** US dollars per million tokens, by model. */
export const Prices = Type.Record(
  Type.String(),
  Type.Object({
    input: Type.Number({ minimum: 0 }),
    output: Type.Number({ minimum: 0 }),
    cached: Type.Optional(Type.Number({ minimum: 0 })),
  }),
);
export type Prices = Static<typeof Prices>;
