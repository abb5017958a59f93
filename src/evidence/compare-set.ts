// harness-compare-set.v2: one aggregate per lane and one verdict per contrast, never one for all.
import { Type, type Static } from "@sinclair/typebox";
import { Aggregate, aggregateOf } from "./aggregate";
import { Attribution, attributionOf, treatmentOf } from "./attribution";
import { Completeness } from "./checkpoint";
import type { Comparison } from "./comparison";
import { Conclusion } from "./conclusion";
import type { Lane } from "./definition";
import type { Status } from "./ladder";
import { MatchedPairs, matchedPairsOf } from "./matched-pairs";
import { Eligibility, evaluateObservedLane } from "./observed";
import { DecisionPolicy } from "./policy";
import { Digest, Id, oneOf } from "./shapes";
import { TrialRow, trialRowsOf } from "./trials";
import { verdictOf } from "./verdict";

export { STATUSES, type Status } from "./ladder";

export const STATUS_WORDS: Record<Status, string> = {
  accept: "Accept",
  reject: "Reject",
  need_more_work: "Needs more work",
  insufficient_evidence: "Not enough evidence",
  infrastructure_error: "Not judged",
  descriptive: "Descriptive",
};

const LaneResult = Type.Object({
  laneId: Id,
  origin: oneOf("execute", "observed"),
  harnessId: Type.Optional(Id),
  runtimeProfile: Type.Optional(Type.String()),
  model: Type.Optional(Type.String()),
  graded: Type.Boolean(),
  aggregate: Aggregate,
});
type LaneResult = Static<typeof LaneResult>;

const ContrastResult = Type.Object({
  id: Id,
  lanes: Type.Array(Id),
  attribution: Attribution,
  /** What differs, as in "Model · a vs b". */
  treatment: Type.String(),
  ...Conclusion.properties,
  matchedPairs: MatchedPairs,
});
export type ContrastResult = Static<typeof ContrastResult>;

export const CompareSet = Type.Object({
  schemaVersion: Type.Literal("harness-compare-set.v2"),
  experimentId: Id,
  manifestHash: Digest,
  checkpoint: Type.Object({ digest: Digest, completeness: Completeness }),
  task: Type.Object({ promptHash: Digest, graderContractHash: Type.Optional(Digest) }),
  policy: DecisionPolicy,
  observedLanes: Type.Array(Eligibility),
  lanes: Type.Array(LaneResult),
  contrasts: Type.Array(ContrastResult),
  trials: Type.Array(TrialRow),
});
export type CompareSet = Static<typeof CompareSet>;

export function compareSetOf(comparison: Comparison): CompareSet {
  const { experimentId, manifestHash, definition, environmentReceipt } = comparison;
  const { digest, completeness } = definition.checkpoint;
  const trials = trialRowsOf(comparison);
  return {
    schemaVersion: "harness-compare-set.v2",
    experimentId,
    manifestHash,
    checkpoint: { digest, completeness },
    task: {
      promptHash: definition.promptHash,
      graderContractHash: definition.grader?.contractHash,
    },
    policy: definition.policy,
    observedLanes: definition.lanes
      .filter((lane) => lane.origin === "observed")
      .map((lane) => evaluateObservedLane(definition, lane, environmentReceipt)),
    lanes: definition.lanes.map((lane) => laneResultOf(comparison, lane, trials)),
    contrasts: definition.contrasts.map((contrast) => ({
      ...contrast,
      attribution: attributionOf(definition, contrast.lanes, environmentReceipt),
      treatment: treatmentOf(definition, contrast.lanes),
      ...verdictOf(comparison, trials, contrast),
      matchedPairs: matchedPairsOf(trials, contrast.lanes),
    })),
    trials,
  };
}

function laneResultOf({ definition }: Comparison, lane: Lane, rows: TrialRow[]): LaneResult {
  const { harnessId, profile, model } = lane.origin === "execute" ? lane : lane.identity;
  const identity = {
    laneId: lane.id,
    origin: lane.origin,
    harnessId,
    runtimeProfile: profile,
    model,
  };
  if (lane.origin === "observed") {
    const aggregate = aggregateOf([{ classification: "ungraded", metrics: {} }]);
    return { ...identity, graded: false, aggregate };
  }
  const own = rows.filter(({ laneId }) => laneId === lane.id);
  const graded = definition.grader !== undefined || own.some(({ manual }) => manual);
  return { ...identity, graded, aggregate: aggregateOf(own) };
}
