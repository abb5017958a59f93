// A recorded run is context unless every fact shows that it ran as a fresh one would.
import { Type, type Static } from "@sinclair/typebox";
import { freshLanes, type Definition, type FreshLane, type ObservedLane } from "./definition";
import { Id, oneOf } from "./shapes";

/** The most decisive comes first. */
const IdentityFact = oneOf(
  "startCheckpointDigest",
  "promptHash",
  "checkpointCompleteness",
  "sessionContext",
  "harnessId",
  "revisionId",
  "model",
  "profile",
  "environmentReceipt",
);
type IdentityFact = Static<typeof IdentityFact>;

export const Eligibility = Type.Object({
  laneId: Id,
  matched: Type.Boolean(),
  /** Facts that are unknown, or that differ from the closest fresh lane's. */
  missing: Type.Array(IdentityFact),
});
export type Eligibility = Static<typeof Eligibility>;

export const MISSING_WORDS: Record<IdentityFact, string> = {
  startCheckpointDigest: "checkpoint unknown",
  promptHash: "request not shown to be the same",
  checkpointCompleteness: "uncommitted state unverified",
  sessionContext: "its session had other context",
  harnessId: "instructions unknown or different",
  revisionId: "content of the instructions unknown or different",
  model: "model unknown or different",
  profile: "agent options unknown or different",
  environmentReceipt: "environment unknown or different",
};

/** Fresh lanes differ from each other, so a recorded run has to equal one of them. */
export function evaluateObservedLane(
  definition: Definition,
  lane: ObservedLane,
  environmentReceipt?: string,
): Eligibility {
  const { checkpoint, promptHash } = definition;
  const { identity } = lane;
  const missingAgainst = (fresh: FreshLane): IdentityFact[] => {
    const holds: Record<IdentityFact, boolean> = {
      startCheckpointDigest: lane.startCheckpointDigest === checkpoint.digest,
      promptHash: identity.promptHash === promptHash,
      checkpointCompleteness: checkpoint.completeness.kind !== "unverified",
      sessionContext: lane.gaps.length === 0,
      harnessId: identity.harnessId === fresh.harnessId,
      revisionId: identity.revisionId === fresh.revisionId,
      model: knownToEqual(identity.model, fresh.model),
      profile: identity.profile === fresh.profile && Object.keys(fresh.options).length === 0,
      environmentReceipt: knownToEqual(identity.environmentReceipt, environmentReceipt),
    };
    return IdentityFact.anyOf.map((fact) => fact.const).filter((fact) => !holds[fact]);
  };
  const missing = freshLanes(definition)
    .map(missingAgainst)
    .reduce((closest, other) => (other.length < closest.length ? other : closest));
  return { laneId: lane.id, matched: missing.length === 0, missing };
}

/** Why a recorded run is context only, in a sentence, or undefined if it is matched. */
export function decisiveGapOf(
  definition: Definition,
  lane: ObservedLane,
  environmentReceipt?: string,
): string | undefined {
  const [gap] = evaluateObservedLane(definition, lane, environmentReceipt).missing;
  return gap && `The Reference is context only: ${MISSING_WORDS[gap]}.`;
}

function knownToEqual(recorded: string | undefined, fresh: string | undefined): boolean {
  return recorded !== undefined && recorded === fresh;
}
