// A comparison as a person asks for it. The Builder and `forkpoint compare` both produce one.
import { Type, type Static } from "@sinclair/typebox";
import { Grading } from "./grade";
import { DEFAULTS, LIMITS } from "./limits";
import { PermissionPolicy } from "./permissions";
import { DecisionPolicy } from "./policy";
import { closed, Text, Texts } from "./shapes";

/** As `Draft.at`: the working tree as it is now, even where a reference started elsewhere. */
export const WORKING_TREE = "@worktree";

export const Variant = closed({
  /** Absent for the agent's default. */
  model: Type.Optional(Text),
  /** `repository` (the default), `none`, `@worktree`, `@REV`, or a folder relative to the root. */
  harness: Type.Optional(Text),
  /** Other session options, such as `mode`, by the id that the agent gives them. */
  options: Type.Optional(Type.Record(Type.String(), Text)),
});
export type Variant = Static<typeof Variant>;

/** One turn of a past session, by ids that only its history adapter understands. */
export const HistoryChoice = closed({
  adapterId: Text,
  itemId: Text,
  /** From 1. */
  turn: Type.Optional(Type.Integer({ minimum: 1 })),
});
export type HistoryChoice = Static<typeof HistoryChoice>;

export const Draft = closed({
  request: Type.String(),
  /** A revision. Without one: where the reference started, or else the working tree as it is now. */
  at: Type.Optional(Text),
  reference: Type.Optional(HistoryChoice),
  /** The first is the baseline. */
  variants: Type.Array(Variant, { maxItems: LIMITS.lanes }),
  trials: Type.Integer({ minimum: 1, maximum: LIMITS.trials }),
  timeoutSeconds: Type.Number({ exclusiveMinimum: 0, maximum: LIMITS.timeoutSeconds }),
  earlyStop: Type.Boolean(),
  maxCostUsd: Type.Optional(Type.Number({ exclusiveMinimum: 0 })),
  policy: Type.Partial(DecisionPolicy),
  permissions: PermissionPolicy,
  setup: Type.Optional(Text),
  /** Globs of ignored files, such as .env, that each trial needs. */
  copy: Texts,
  /** Files that no trial may see, besides harness sources and hidden tests. Relative to the root. */
  leaveOut: Type.Optional(Texts),
  grading: Grading,
  expectedFiles: Type.Optional(Type.Array(Text, { maxItems: 32 })),
});
export type Draft = Static<typeof Draft>;

export function emptyDraft(): Draft {
  return {
    request: "",
    variants: [{}, {}],
    trials: DEFAULTS.trials,
    timeoutSeconds: DEFAULTS.timeoutSeconds,
    earlyStop: true,
    policy: {},
    permissions: DEFAULTS.permissions,
    copy: [],
    grading: { checks: [] },
  };
}

/** baseline, candidate, candidate-2, … */
export function laneIdOf(variantIndex: number): string {
  return ["baseline", "candidate"][variantIndex] ?? `candidate-${variantIndex}`;
}
