import { describe, expect, test } from "vitest";
import { outlookOf, power, reachOf } from "../../src/evidence/power";
import { trialRowsOf } from "../../src/evidence/trials";
import { verdictOf } from "../../src/evidence/verdict";
import { comparisonOf, definitionWith, lane } from "./comparisons";
import { passing, SCORES, scoring, simulateRequest } from "./simulation";

const ANY_LOOK = { minimumMatchedPairs: 2 };
const steps = (count: number) => Array.from({ length: count + 1 }, (_, step) => step / count);

/** The status that a stored comparison gets, for every pair of counts at every size. */
function statusesOf(candidates: number) {
  const lanes = Array.from({ length: candidates + 1 }, (_, index) => lane(`run-${index}`));
  const statuses = new Map<string, string>();
  const [passes, fails] = ["P", "F"].map((outcome) => {
    const trials = { "run-0": outcome.repeat(20), "run-1": outcome.repeat(20) };
    return comparisonOf(trials, { lanes, earlyStop: false, policy: ANY_LOOK });
  });
  const [passed, failed] = [passes, fails].map(trialRowsOf);
  const rowsOf = (offset: number, count: number, size: number) => [
    ...passed.slice(offset, offset + count),
    ...failed.slice(offset + count, offset + size),
  ];
  for (let size = 1; size <= 20; size++) {
    for (let baseline = 0; baseline <= size; baseline++) {
      for (let candidate = 0; candidate <= size; candidate++) {
        const rows = [...rowsOf(0, baseline, size), ...rowsOf(20, candidate, size)];
        const { status } = verdictOf(passes, rows, passes.definition.contrasts[0]);
        statuses.set([size, baseline, candidate].join(), status);
      }
    }
  }
  return statuses;
}

/** The chance that any of the 20 looks shows `status`, which no way of stopping can exceed. */
function chanceOfEver(status: string, statuses: Map<string, string>, rates: number[]) {
  const known = new Map<string, number>();
  const from = (size: number, baseline: number, candidate: number) => {
    const key = [size, baseline, candidate].join();
    if (statuses.get(key) === status) return 1;
    if (size === 20) return 0;
    if (!known.has(key)) {
      const next = (passes: number) =>
        rates[1] * from(size + 1, passes, candidate + 1) +
        (1 - rates[1]) * from(size + 1, passes, candidate);
      known.set(key, rates[0] * next(baseline + 1) + (1 - rates[0]) * next(baseline));
    }
    return known.get(key);
  };
  return from(0, 0, 0);
}

describe("by exact enumeration", () => {
  test.each([1, 5])(
    "identical variants err at most 5% of the time, with %i candidates",
    (count) => {
      const statuses = statusesOf(count);
      for (const rate of steps(40)) {
        const accept = chanceOfEver("accept", statuses, [rate, rate]);
        expect(count * accept).toBeLessThanOrEqual(0.05);
        expect(count * chanceOfEver("reject", statuses, [rate, rate])).toBeLessThanOrEqual(0.05);
      }
      const plan = { trials: 20, candidates: count, policy: ANY_LOOK };
      expect(power({ baseline: 0.3, candidate: 0.8, ...plan }).accept).toBeCloseTo(
        chanceOfEver("accept", statuses, [0.3, 0.8]),
        3,
      );
    },
  );

  test.each([2, 3, 4, 6, 7, 8])("the 5% holds for a family of %i contrasts", (candidates) => {
    for (const rate of [0.1, 0.2, 0.3, 0.4, 0.5]) {
      const plan = { trials: 20, candidates, policy: ANY_LOOK };
      const { accept, reject } = power({ baseline: rate, candidate: rate, ...plan });
      expect(candidates * Math.max(accept, reject)).toBeLessThanOrEqual(0.05);
    }
  });

  test("30% against 80% is accepted at least 85% of the time, within 11 trials on average", () => {
    const { accept, meanTrials } = power({ baseline: 0.3, candidate: 0.8, trials: 20 });
    expect(accept).toBeGreaterThanOrEqual(0.85);
    expect(meanTrials).toBeLessThanOrEqual(11);
  });

  test.each([
    [5, 1],
    [20, 1],
    [50, 1],
    [20, 2],
    [50, 5],
    [50, 8],
  ])("a saving seldom hides a loss of the whole margin of %i, among %i", (margin, candidates) => {
    const policy = { ...ANY_LOOK, metric: "cheaper", marginPoints: margin };
    for (const step of steps(6)) {
      const candidate = step * (1 - margin / 100);
      const rates = { baseline: Math.min(1, candidate + margin / 100), candidate };
      const { accept } = power({ ...rates, trials: 20, candidates, policy });
      expect(candidates * accept).toBeLessThanOrEqual(0.05);
    }
  });

  test.each([
    [
      { baseline: 0, candidate: 1, trials: 20 },
      { accept: 1, reject: 0, meanTrials: 5 },
    ],
    [
      { baseline: 1, candidate: 0, trials: 20, earlyStop: false },
      { accept: 0, reject: 1, meanTrials: 20 },
    ],
    [
      { baseline: 0, candidate: 1, trials: 4 },
      { accept: 0, reject: 0, meanTrials: 4 },
    ],
  ])("power is exact where the outcome is certain: %j", (question, expected) => {
    expect(power(question)).toEqual(expected);
  });
});

describe("by seeded simulation", () => {
  const RUNS = 2000;
  // The true rates are near 4.5%, and this many runs measure them to within about a point.
  const LIMIT = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / RUNS);

  test.each(Object.keys(SCORES))("identical variants with scores %s seldom differ", (name) => {
    const variant = scoring(SCORES[name]);
    const { accept, reject } = simulateRequest(variant, variant, { metric: "score" }, RUNS);
    expect(Math.max(accept, reject)).toBeLessThanOrEqual(LIMIT);
  });

  test.each([
    [0.5, 0.4],
    [1, 0.1],
    [0.9, 1.5],
  ])(
    "identical variants that pass %d with a spread of %d are seldom cheaper or dearer",
    (rate, spread) => {
      const variant = passing(rate, 1, spread);
      const { accept, reject } = simulateRequest(variant, variant, { metric: "cheaper" }, RUNS);
      expect(Math.max(accept, reject)).toBeLessThanOrEqual(LIMIT);
    },
  );

  test("a score that is 15 points higher is found", () => {
    const around = (centre) => scoring((random) => centre + 30 * (random() - 0.5));
    expect(simulateRequest(around(60), around(75), { metric: "score" }, 200).accept).toBe(1);
  });
});

describe("before Run", () => {
  test.each([
    [{ trials: 5 }, ["It spends 10 agent runs.", /pass rates of 5% and 95% apart 91%/, /suite/]],
    [{ trials: 20 }, [/up to 40 agent runs/, /25% and 75% apart 89%/, /suite/]],
    [{ trials: 3 }, ["It spends 6 agent runs.", /at least 5 trials/]],
    [{ trials: 5, grader: undefined }, ["It spends 10 agent runs.", /no verdict/]],
    [{ lanes: [lane("a"), lane("b", { model: "a" })] }, [/40 agent/, /variation/, /no verdict/]],
    [{ trials: 10, policy: { metric: "cheaper" } }, [/up to 20/, /cannot be ruled out/, /suite/]],
  ])("the outlook of %j", (changes, sentences) => {
    expect(outlookOf(definitionWith(changes))).toEqual(
      sentences.map((sentence) => expect.stringMatching(sentence)),
    );
  });

  test("it says so when no difference could be detected at all", () => {
    expect(reachOf({ trials: 2, policy: ANY_LOOK })[0]).toMatch(/no difference is large enough/);
  });
});
