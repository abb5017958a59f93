// harness-compare-result.v1, which another tool wrote under another rule. Its verdict is shown as
// recorded, beside what our ladder makes of the same rows.
import { Type, type Static } from "@sinclair/typebox";
import { aggregateOf, type Aggregate } from "./aggregate";
import { conclude, withNotes, type Conclusion } from "./conclusion";
import { CheckResult } from "./grade";
import { Status } from "./ladder";
import { LIMITS } from "./limits";
import { MatchedPairs, matchedPairsOf } from "./matched-pairs";
import { DecisionPolicy, DEFAULT_POLICY } from "./policy";
import { mapSides, stratumOf, type Sides } from "./rounds";
import { oneOf } from "./shapes";
import { comparisonLevels } from "./stats/boundary";
import { sum } from "./stats/difference";
import type { Trial } from "./trials";

const SIDES = ["baseline", "candidate"] as const;

const RecordedAggregate = Type.Object({
  trials: Type.Integer(),
  completedTrials: Type.Integer(),
  infrastructureErrors: Type.Integer(),
  passedTrials: Type.Integer(),
  passRate: Type.Number(),
  meanScore: Type.Number(),
  totalCostUsd: Type.Optional(Type.Number()),
  costPerAttemptedTrialUsd: Type.Optional(Type.Number()),
  costPerCompletedTrialUsd: Type.Optional(Type.Number()),
  costPerPassedTrialUsd: Type.Optional(Type.Number()),
});
type RecordedAggregate = Static<typeof RecordedAggregate>;

/** Its checks have more fields, of which `command` is not ours: there it is a whole receipt. */
const RecordedGrade = Type.Object({
  passed: Type.Boolean(),
  score: Type.Number({ minimum: 0, maximum: 100 }),
  checks: Type.Array(Type.Pick(CheckResult, ["id", "passed", "hard", "weight", "detail"])),
});

const RecordedTrial = Type.Object({
  variant: oneOf(...SIDES),
  harnessId: Type.Optional(Type.String()),
  runtimeProfile: Type.Optional(Type.String()),
  trial: Type.Integer({ minimum: 1 }),
  classification: oneOf("passed", "failed", "infrastructure_error"),
  changedFiles: Type.Array(Type.String()),
  grade: Type.Optional(RecordedGrade),
  durationMs: Type.Optional(Type.Number()),
  metrics: Type.Optional(Type.Object({ costUsd: Type.Optional(Type.Number({ minimum: 0 })) })),
});
type RecordedTrial = Static<typeof RecordedTrial>;

export const FrozenResult = Type.Object({
  schemaVersion: Type.Literal("harness-compare-result.v1"),
  status: Status,
  reason: Type.String(),
  treatmentAxis: Type.Optional(Type.String()),
  policy: Type.Optional(Type.Partial(Type.Object(DecisionPolicy.properties))),
  baseline: RecordedAggregate,
  candidate: RecordedAggregate,
  matchedPairs: Type.Optional(MatchedPairs),
  trials: Type.Array(RecordedTrial),
});
export type FrozenResult = Static<typeof FrozenResult>;

export interface FrozenReview {
  recorded: Pick<FrozenResult, "status" | "reason">;
  ours: Conclusion;
  /** Recomputed from the trials. */
  aggregates: Sides<Aggregate>;
  edited: boolean;
  /** Each recorded figure that the trials do not bear out, in a sentence. */
  mismatches: string[];
}

export function reviewFrozenResult(result: FrozenResult): FrozenReview {
  const rows = result.trials.map(rowOf).sort((a, b) => a.trial - b.trial);
  const finished = mapSides({ baseline: SIDES[0], candidate: SIDES[1] }, (side) =>
    rows.filter(({ laneId }) => laneId === side),
  );
  const rounds = finished.baseline.flatMap((baseline) => {
    const candidate = finished.candidate.find(({ trial }) => trial === baseline.trial);
    return candidate ? { baseline, candidate } : [];
  });
  const rule = { policy: { ...DEFAULT_POLICY, ...result.policy }, levels: comparisonLevels(1) };
  const ours = conclude([{ ...stratumOf(rounds.slice(0, LIMITS.trials)), finished }], rule);
  const beyond = rounds.length > LIMITS.trials && `Only the first ${LIMITS.trials} pairs count.`;

  const mismatches = [
    ...SIDES.flatMap((side) => mismatchesIn(side, result[side], readingsOf(finished[side]))),
    ...mismatchesIn("matchedPairs", result.matchedPairs ?? {}, [matchedPairsOf(rows, SIDES)]),
    ...result.trials.flatMap(contradictionIn),
  ];
  return {
    recorded: { status: result.status, reason: result.reason },
    ours: withNotes(ours, [beyond]),
    aggregates: mapSides(finished, aggregateOf),
    edited: mismatches.length > 0,
    mismatches,
  };
}

function rowOf({ variant, trial, classification, grade, durationMs, metrics }: RecordedTrial) {
  const score = classification === "infrastructure_error" ? undefined : (grade?.score ?? 0);
  const recorded = { costUsd: metrics?.costUsd };
  return { laneId: variant, trial, classification, score, durationMs, metrics: recorded };
}

/**
 * The format writes 0 for an absent figure, and does not say whether its means leave out trials
 * that were not judged. A file is called edited only if it fits neither reading.
 */
function readingsOf(trials: readonly Trial[]): RecordedAggregate[] {
  const aggregate = aggregateOf(trials);
  const { completedTrials, passedTrials } = aggregate;
  const totalCostUsd = sum(trials.map(({ metrics }) => metrics.costUsd ?? 0));
  const per = (total: number, count: number) => (count > 0 ? total / count : 0);
  return [completedTrials, trials.length].map((count) => ({
    ...aggregate,
    passRate: per(passedTrials, count),
    meanScore: per(sum(trials.map(({ score = 0 }) => score)), count),
    totalCostUsd,
    costPerAttemptedTrialUsd: per(totalCostUsd, trials.length),
    costPerCompletedTrialUsd: per(totalCostUsd, completedTrials),
    costPerPassedTrialUsd: per(totalCostUsd, passedTrials),
  }));
}

function mismatchesIn(
  name: string,
  recorded: Partial<Record<string, number>>,
  readings: readonly Partial<Record<string, number>>[],
): string[] {
  return Object.entries(recorded).flatMap(([field, value]) => {
    const computed = readings.flatMap((reading) => reading[field] ?? []);
    const [first] = computed;
    if (value === undefined || first === undefined) return [];
    if (computed.some((each) => roundsTo(each, value))) return [];
    return `${name}.${field} is ${value}, but the trials give ${Number(first.toFixed(6))}.`;
  });
}

/** Recorded figures are rounded, to two decimals or more. */
function roundsTo(computed: number, recorded: number): boolean {
  const decimals = Math.min(6, Math.max(2, String(recorded).split(".")[1]?.length ?? 0));
  return Math.abs(computed - recorded) <= 0.501 * 10 ** -decimals;
}

function contradictionIn({ variant, trial, classification, grade }: RecordedTrial): string[] {
  if (classification !== "passed" || grade?.passed !== false) return [];
  return [`Trial ${trial} of the ${variant} is recorded as passed, but its grade failed.`];
}
