import { Value } from "@sinclair/typebox/value";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CompareSet, compareSetOf } from "../../src/evidence/compare-set";
import { canRunMore, isDecided } from "../../src/evidence/verdict";
import { after, comparisonOf, finished, lane, reference, using, withTrials } from "./comparisons";

const verdict = (comparison) => compareSetOf(comparison).contrasts[0];
const judge = (baseline, candidate, options?) =>
  verdict(comparisonOf({ baseline, candidate }, options));
const costing = (outcomes: string, costUsd: number) => using(outcomes, { costUsd });
const scores = (...values: number[]) => values.map((score) => ({ outcome: "F", score }));

describe("the ladder", () => {
  test.each([
    [
      "FFFFF",
      "PPPPP",
      "accept",
      "The Candidate passes more often: 5 of 5 trials against the Baseline's 0.",
    ],
    ["PPPPP", "TTTTF", "reject", "passes less often: 0 of 5"],
    [
      "FPFFP",
      "PPPFP",
      "insufficient_evidence",
      "could still be anywhere from 31 points lower to 83 points higher",
    ],
    ["F", "P", "insufficient_evidence", "needs 5 judged pairs of trials, and has 1"],
    ["FFFF", "PPPP", "insufficient_evidence", "and has 4"],
    [
      "PPPPP",
      "PPPPP",
      "insufficient_evidence",
      "Both always passed, so this task cannot tell them apart.",
    ],
    [
      "FFFFF",
      "FFFFF",
      "insufficient_evidence",
      "Both always failed, so this task cannot tell them apart.",
    ],
    ["FFFFFFF", "EEPPPPP", "infrastructure_error", "2 of 14 trials were not judged (rate limit)"],
    ["FFFFFF", "PEPPPP", "accept", "1 of 12 trials was not judged"],
    ["PPPPP", "EPPPP", "insufficient_evidence", "and has 4"],
  ])("%s against %s is %s", (baseline, candidate, status, words) => {
    const { reason, ...contrast } = judge(baseline, candidate);
    expect(contrast.status).toBe(status);
    expect(reason).toContain(words);
    expect(reason).not.toMatch(/same|equal|no difference/i);
  });

  test.each([
    [0.4, 0.5, "accept"],
    [0.4, 0.51, "need_more_work"],
    [0, 0.01, "need_more_work"],
    [0, 0, "accept"],
  ])("a gain at $%d against $%d a trial is %s", (baseline, candidate, status) => {
    expect(judge(costing("FFFFF", baseline), costing("PPPPP", candidate)).status).toBe(status);
  });

  test("it says when cost was not checked, and when it was computed", () => {
    expect(judge("FFFFF", costing("PPPPP", 9)).reason).toContain("Cost was not checked");
    const computed = (outcomes) => using(outcomes, { costUsd: 1, costSource: "computed" });
    expect(judge(computed("FFFFF"), computed("PPPPP")).notes).toEqual([
      expect.stringContaining("true pass rate"),
      "Cost is computed from tokens and your prices.",
    ]);
  });

  test("doing nothing never wins where the checks already pass", () => {
    const idle = Array(5).fill({ outcome: "P", changes: [] });
    expect(judge("PPPPP", idle, { passesUntouched: true })).toMatchObject({
      status: "reject",
      reason: expect.stringContaining("show only that nothing broke"),
    });
  });

  test.each([
    [
      scores(50, 55, 45, 52, 48),
      scores(70, 75, 65, 72, 68),
      "accept",
      "70 on average against the Baseline's 50",
    ],
    [scores(70, 75, 65, 72, 68), scores(50, 55, 45, 52, 48), "reject", "scores lower"],
    [
      scores(50, 50, 50, 50, 50),
      scores(53, 53, 53, 53, 53),
      "insufficient_evidence",
      "less than the 5 points",
    ],
    [scores(30, 30, 30, 30, 30), scores(35, 35, 35, 35, 35), "accept", "scores higher"],
    [
      scores(10, 90, 50, 20, 80),
      scores(90, 40, 70, 30, 95),
      "insufficient_evidence",
      "true mean score",
    ],
  ])("by score, case %# is decided as it should be", (baseline, candidate, status, words) => {
    expect(judge(baseline, candidate, { policy: { metric: "score" } })).toMatchObject({
      status,
      reason: expect.stringContaining(words),
    });
  });

  test("the interval leaves out zero exactly when there is a verdict", () => {
    const trial = fc.record({ outcome: fc.constantFrom("P", "F"), score: fc.nat(100) });
    const lift = ({ outcome, score }, by) => ({
      outcome: score < by ? "P" : outcome,
      score: Math.max(score, by),
    });
    const rounds = fc.array(fc.tuple(trial, trial), { minLength: 5, maxLength: 20, size: "max" });
    const metric = fc.constantFrom("pass-rate", "score", "cheaper");
    const property = fc.property(
      rounds,
      fc.nat(100),
      fc.nat(100),
      metric,
      (pairs, left, right, metric) => {
        const [baseline, candidate] = [left, right].map((by, side) =>
          pairs.map((pair) => ({
            ...lift(pair[side], by),
            metrics: metric === "cheaper" ? { costUsd: 2 - side } : {},
          })),
        );
        const policy = { metric, minimumMeanScoreGain: 0 };
        const { status, difference } = judge(baseline, candidate, { policy, earlyStop: false });
        expect(difference.low).toBeLessThanOrEqual(difference.estimate + 1e-4);
        expect(difference.high).toBeGreaterThanOrEqual(difference.estimate - 1e-4);
        expect(status === "reject").toBe(difference.high < 0);
        expect(status === "accept").toBe(difference.low > (metric === "cheaper" ? -20 : 0));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe("cheaper and no worse", () => {
  const options = { policy: { metric: "cheaper" } };
  const always = "P".repeat(20);
  const never = "F".repeat(20);

  test.each([
    [costing(always, 2), costing(always, 1), "accept", /cost 50% less .* up to 20 points lower/],
    [
      costing("PPPPP", 2),
      costing("PPPPP", 1),
      "insufficient_evidence",
      /50% less .* up to \d\d points lower, and a loss of 20/,
    ],
    [costing("PP", 2), costing("PP", 1), "insufficient_evidence", /has 2. So far it cost 50% less/],
    [costing(always, 1), costing(always, 2), "reject", /not cheaper: it cost 100% more/],
    [costing(always, 2), costing(never, 1), "reject", /passes less often .* 50% less/],
    [
      costing(never, 2),
      costing(never, 1),
      "insufficient_evidence",
      /do not show that the Candidate did the work/,
    ],
    [
      using(always, { totalTokens: 900 }),
      using(always, { totalTokens: 300 }),
      "accept",
      /67% fewer tokens/,
    ],
    [always, always, "insufficient_evidence", /neither cost nor tokens were recorded/],
  ])(
    "case %# gives the saving and the loss still possible",
    (baseline, candidate, status, words) => {
      expect(judge(baseline, candidate, options)).toMatchObject({
        status,
        reason: expect.stringMatching(words),
      });
    },
  );

  test("a saving earns no accept where the checks already pass", () => {
    const contrast = judge(costing(always, 2), costing(always, 1), {
      ...options,
      passesUntouched: true,
    });
    expect(contrast.status).toBe("insufficient_evidence");
    expect(contrast.reason).toContain("only that nothing broke");
  });
});

describe("stopping early", () => {
  const clear = { baseline: "FFFFF", candidate: "PPPPP" };

  test("rounds that finished ahead of an earlier one are no look yet", () => {
    const comparison = comparisonOf({ baseline: "RFFFFFFF", candidate: "PPPPPPPP" });
    expect(isDecided(comparison)).toBe(false);
    expect(verdict(comparison)).toMatchObject({
      status: "insufficient_evidence",
      matchedPairs: { pairs: 7 },
    });
  });

  test.each(["PPP", "EEE"])("trials that were still running (%s) do not undo the stop", (late) => {
    expect(isDecided(comparisonOf({ baseline: "FFFFFRRR", candidate: "PPPPPRRR" }))).toBe(true);
    expect(judge(`FFFFF${late}`, "PPPPPFFF")).toMatchObject({
      status: "accept",
      reason: expect.stringContaining("decided after 5 pairs, without 6 later trials"),
    });
  });

  test("without early stopping, all trials count", () => {
    const options = { earlyStop: false };
    expect(isDecided(comparisonOf(clear, options))).toBe(false);
    expect(judge("FFFFFPPP", "PPPPPFFF", options).status).toBe("insufficient_evidence");
  });

  test("a round that Resume ran again goes after those already looked at", () => {
    const first = comparisonOf({ baseline: "FFFFFF", candidate: "EPPPFF" }, { trials: 6 });
    // In its old place, the pass would make a look at 4 of 5 that nobody ever took.
    const resumed = withTrials(first, { candidate: "P" });
    expect(verdict(resumed).headline).toContain("4 of 6");

    const extended = after(resumed, { type: "extended", trials: 8 });
    const more = withTrials(extended, { baseline: "------PP", candidate: "------FF" });
    expect(verdict(more).headline).toBe(verdict(resumed).headline);
  });

  test("Run More Trials goes on from where an undecided comparison ended", () => {
    const first = finished(comparisonOf({ baseline: "FPFFF", candidate: "PPFPP" }, { trials: 5 }));
    expect(canRunMore(first)).toBe(true);
    expect(canRunMore({ ...first, imported: true })).toBe(false);
    const extended = after(first, { type: "extended", trials: 10 });
    const more = finished(withTrials(extended, { baseline: "-----FF", candidate: "-----PP" }));
    expect([verdict(more).status, isDecided(more), canRunMore(more)]).toEqual([
      "accept",
      true,
      false,
    ]);
  });

  test("runs of different lengths are held against each other as far as both go", () => {
    const lanes = [lane("baseline", { trials: 5 }), lane("candidate", { trials: 8 })];
    expect(judge("FPFPF", "PFPFPPPP", { lanes }).headline).toContain("3 of 5");
  });

  test("a decided candidate stops while another goes on", () => {
    const lanes = ["baseline", "candidate", "other"].map((id) => lane(id));
    const comparison = comparisonOf({ ...clear, other: "FPFPF" }, { lanes });
    expect(lanes.map(({ id }) => isDecided(comparison, id))).toEqual([false, true, false]);
    expect(isDecided(comparison)).toBe(false);
  });

  test("several candidates raise the bar for each", () => {
    const lanes = ["baseline", "candidate", "b", "c"].map((id) => lane(id));
    expect(judge("FFFFF", "PPPPF").status).toBe("accept");
    expect(judge("FFFFF", "PPPPF", { lanes }).status).toBe("insufficient_evidence");
  });

  const pair = [lane("baseline"), lane("candidate")];
  const effect = { id: "effect", lanes: ["baseline", "candidate"] };
  test.each([
    [
      "a descriptive comparison",
      { lanes: [pair[0], lane("candidate", { revisionId: "new" })] },
      false,
    ],
    ["an ungraded comparison", { grader: undefined }, false],
    ["a suite's task", { suite: { runId: "s", taskId: "t" } }, false],
    [
      "one with a descriptive run beside it",
      { lanes: [...pair, lane("other", { revisionId: "new" })] },
      false,
    ],
    [
      "one with a Reference beside it",
      {
        lanes: [reference(), ...pair],
        contrasts: [effect, { id: "context", lanes: ["reference", ...effect.lanes] }],
      },
      true,
    ],
  ])("whether %s stops early", (_, options, stops) => {
    expect(isDecided(comparisonOf(clear, options))).toBe(stops);
  });
});

describe("the compare set", () => {
  test("the same rows that one axis accepts are descriptive under two", () => {
    const lanes = [lane("baseline"), lane("candidate", { revisionId: "new" })];
    expect(judge("FFFFF", "PPPPP", { lanes }).status).toBe("descriptive");
  });

  test("ungraded trials get a verdict only from manual marks, which are labelled", () => {
    const ungraded = comparisonOf({ baseline: "PPPPP", candidate: "PPPPP" }, { grader: undefined });
    expect(verdict(ungraded).reason).toContain("inspection only");
    expect(compareSetOf(ungraded).lanes[0]).toMatchObject({
      graded: false,
      aggregate: { completedTrials: 5 },
    });
    const marks = ungraded.attempts.map(({ runId, laneId }) => ({
      type: "marked",
      runId,
      mark: { passed: laneId === "candidate", note: "" },
    }));
    expect(verdict(after(ungraded, ...marks))).toMatchObject({
      status: "accept",
      reason: expect.stringContaining("10 of 10 outcomes came from a manual mark"),
    });
  });

  test("a timeout among ungraded trials makes no pass rate or score", () => {
    const { lanes } = compareSetOf(comparisonOf({ baseline: "PPT" }, { grader: undefined }));
    expect(lanes[0].aggregate).toMatchObject({ judgedTrials: 0, meanScore: undefined });
    expect(lanes[0].aggregate).not.toHaveProperty("passRate");
  });

  test("it fits its schema, and leaves out what was not recorded", () => {
    const lanes = [lane("baseline"), lane("candidate"), reference()];
    const trials = {
      baseline: costing("PFPFE", 0.5),
      candidate: [...costing("P", 1), { outcome: "T" }],
    };
    const set = JSON.parse(JSON.stringify(compareSetOf(comparisonOf(trials, { lanes }))));
    expect(Value.Check(CompareSet, set)).toBe(true);

    const [baseline, candidate, observed] = set.lanes.map(({ aggregate }) => aggregate);
    expect(baseline).toMatchObject({
      trials: 5,
      completedTrials: 4,
      infrastructureErrors: 1,
      passRate: 0.5,
      passRateInterval: { low: expect.closeTo(0.0676, 4), high: expect.closeTo(0.9324, 4) },
      passAtK: [0.5, expect.closeTo(5 / 6), 1, 1],
      meanScore: 50,
      totalCostUsd: 2.5,
      costPerPassedTrialUsd: 1.25,
    });
    expect(baseline).not.toHaveProperty("meanTokens");
    expect(candidate).not.toHaveProperty("totalCostUsd");
    expect(observed).not.toHaveProperty("meanScore");
    expect(set.contrasts[0].matchedPairs).toEqual({
      pairs: 2,
      candidateWins: 0,
      baselineWins: 0,
      ties: 2,
      meanScoreDelta: 0,
    });
    expect(set.trials.at(-1)).toMatchObject({
      laneId: "candidate",
      trial: 2,
      classification: "failed",
      cause: "ran out of time",
      changedFiles: ["a.ts"],
      ref: "refs/forkpoint/experiments/c1/candidate/2",
    });
  });
});
