import { expect, test } from "vitest";
import { FrozenResult, reviewFrozenResult } from "../../src/evidence/frozen-result";
import { checked } from "../../src/platform/documents";

/** Three trials a side, of which none passed, and a recorded `accept` on the strength of the score. */
function frozen() {
  const scores = { baseline: [0, 0, 0], candidate: [35, 35, 30] };
  const counts = { trials: 3, completedTrials: 3, infrastructureErrors: 0, passedTrials: 0 };
  const figures = { ...counts, passRate: 0, totalCostUsd: 0.03, costPerPassedTrialUsd: 0 };
  const check = { id: "tests", passed: false, hard: true, weight: 10, detail: "", command: {} };
  const trials = Object.entries(scores).flatMap(([variant, each]) =>
    each.map((score, index) => ({
      variant,
      trial: index + 1,
      classification: "failed",
      changedFiles: [],
      grade: { passed: false, score, checks: [check] },
      metrics: { costUsd: 0.01 },
    })),
  );
  return {
    schemaVersion: "harness-compare-result.v1",
    status: "accept",
    reason: "The score rose.",
    policy: { minimumMatchedPairs: 2 },
    baseline: { ...figures, meanScore: 0 },
    candidate: { ...figures, meanScore: 33.33 },
    matchedPairs: { pairs: 3, candidateWins: 0, baselineWins: 0, ties: 3, meanScoreDelta: 33.333 },
    trials,
  };
}
const review = (result) => reviewFrozenResult(checked(FrozenResult, result, "The result"));

test("a recorded verdict stands as recorded, beside ours on the same rows", () => {
  expect(review(frozen())).toMatchObject({
    recorded: { status: "accept", reason: "The score rose." },
    ours: { status: "insufficient_evidence", reason: expect.stringContaining("always failed") },
    edited: false,
  });
});

test.each([
  [
    (result) => (result.candidate.passedTrials = 3),
    "candidate.passedTrials is 3, but the trials give 0.",
  ],
  [
    (result) => (result.trials[3].grade.score = 95),
    "candidate.meanScore is 33.33, but the trials give 53.333333.",
  ],
  [(result) => result.trials.pop(), "matchedPairs.pairs is 3, but the trials give 2."],
  [
    (result) => (result.trials[0].classification = "passed"),
    "Trial 1 of the baseline is recorded as passed, but its grade failed.",
  ],
])("an edit is found: %#", (edit, mismatch) => {
  const result = frozen();
  edit(result);
  expect(review(result)).toMatchObject({
    edited: true,
    mismatches: expect.arrayContaining([mismatch]),
  });
});
