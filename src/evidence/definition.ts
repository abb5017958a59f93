// A manifest with its files read and its defaults filled in: all that a rule or a view needs to
// know of what was asked.
import { Type, type Static } from "@sinclair/typebox";
import { CheckpointPreview, Completeness } from "./checkpoint";
import { GraderSummary } from "./grade";
import { PermissionPolicy } from "./permissions";
import { DecisionPolicy } from "./policy";
import { closed, Digest, Id, oneOf, Text, Texts } from "./shapes";

export const Host = oneOf("acp", "qoder");
export type Host = Static<typeof Host>;

/** What is known of how an observed run was configured. */
export const Identity = Type.Partial(
  closed({
    harnessId: Id,
    revisionId: Text,
    profile: Text,
    model: Text,
    promptHash: Digest,
    environmentReceipt: Text,
  }),
);
export type Identity = Static<typeof Identity>;

export const FreshLane = Type.Object({
  id: Id,
  origin: Type.Literal("execute"),
  harnessId: Id,
  /** The harness in a person's words, such as "as committed". */
  harnessLabel: Type.String(),
  /** Derived from what the harness changes at this checkpoint, so equal content has equal ids. */
  revisionId: Type.String(),
  /** What the harness changes at this checkpoint. */
  delivered: Type.Object({ written: Texts, removed: Texts, skills: Texts }),
  profile: Type.String(),
  /** Absent for the agent's default. */
  model: Type.Optional(Type.String()),
  options: Type.Record(Type.String(), Type.String()),
  trials: Type.Integer(),
});
export type FreshLane = Static<typeof FreshLane>;

export const ObservedLane = Type.Object({
  id: Id,
  origin: Type.Literal("observed"),
  /** The session in a person's words. */
  label: Type.String(),
  /** Absent when nothing shows where the run started. */
  startCheckpointDigest: Type.Optional(Digest),
  identity: Identity,
  /** Other ways in which it differs from a fresh run, such as earlier turns; a sentence each. */
  gaps: Texts,
});
export type ObservedLane = Static<typeof ObservedLane>;

export const Lane = Type.Union([FreshLane, ObservedLane]);
export type Lane = Static<typeof Lane>;

/** The baseline comes first. */
export const Contrast = closed({ id: Id, lanes: Type.Array(Id, { minItems: 2, maxItems: 6 }) });
export type Contrast = Static<typeof Contrast>;

export const Definition = Type.Object({
  request: Type.String(),
  promptHash: Digest,
  checkpoint: Type.Object({
    digest: Digest,
    completeness: Completeness,
    preview: CheckpointPreview,
  }),
  host: Host,
  setup: Type.Optional(Type.String()),
  copy: Texts,
  permissions: PermissionPolicy,
  timeoutMs: Type.Number(),
  /** Absent when trials are ungraded. */
  grader: Type.Optional(GraderSummary),
  lanes: Type.Array(Lane),
  contrasts: Type.Array(Contrast),
  policy: DecisionPolicy,
  seed: Type.Integer(),
  earlyStop: Type.Boolean(),
  maxCostUsd: Type.Optional(Type.Number()),
});
export type Definition = Static<typeof Definition>;

export function freshLanes({ lanes }: Pick<Definition, "lanes">): FreshLane[] {
  return lanes.filter((lane) => lane.origin === "execute");
}
