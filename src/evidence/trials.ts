// The finished trials that count, as the rows that aggregates and verdicts are computed from.
import { Type, type Static } from "@sinclair/typebox";
import { laneOf } from "./attribution";
import { countedAttempts, currentGrade, type Comparison } from "./comparison";
import { Grade } from "./grade";
import { outcomeOf } from "./outcome";
import { Metrics } from "./report";
import { Id, oneOf } from "./shapes";

export const TrialRow = Type.Object({
  laneId: Id,
  /** From 1. */
  trial: Type.Integer(),
  runId: Type.String(),
  classification: oneOf("passed", "failed", "ungraded", "infrastructure_error"),
  /** The score that counts, which is 0 for a trial that timed out whatever its grade says. */
  score: Type.Optional(Type.Number()),
  cause: Type.Optional(Type.String()),
  manual: Type.Optional(Type.Boolean()),
  changedFiles: Type.Array(Type.String()),
  grade: Type.Optional(Grade),
  revisionId: Type.Optional(Type.String()),
  durationMs: Type.Optional(Type.Number()),
  /** Relative to the store. */
  artifactDirectory: Type.String(),
  metrics: Metrics,
  /** Absent when the trial ended before there was any work to save. */
  ref: Type.Optional(Type.String()),
});
export type TrialRow = Static<typeof TrialRow>;

/** All that the statistics need of a trial. */
export type Trial = Pick<
  TrialRow,
  "classification" | "score" | "cause" | "manual" | "durationMs" | "metrics"
>;

export function trialRowsOf(comparison: Comparison): TrialRow[] {
  return countedAttempts(comparison).flatMap((attempt) => {
    const outcome = outcomeOf(comparison, attempt);
    if (!outcome) return [];
    const { laneId, trial, runId, artifactDirectory, report, result } = attempt;
    const lane = laneOf(comparison.definition, laneId);
    return {
      laneId,
      trial,
      runId,
      ...outcome,
      changedFiles: result?.changes.map(({ path }) => path) ?? [],
      grade: currentGrade(comparison, attempt.grades),
      revisionId: lane.origin === "execute" ? lane.revisionId : undefined,
      durationMs: report?.durationMs,
      artifactDirectory,
      metrics: report?.metrics ?? {},
      ref: result?.ref,
    };
  });
}

export function hasPassed({ classification }: Trial): boolean {
  return classification === "passed";
}

export function isJudged({ classification }: Trial): boolean {
  return classification === "passed" || classification === "failed";
}

export function isNotJudged({ classification }: Trial): boolean {
  return classification === "infrastructure_error";
}
