// Seeded simulations through the product's ladder, for what cannot be enumerated.
import { climb, isDecisive, STATUS_AT } from "../../src/evidence/ladder";
import { DEFAULT_POLICY } from "../../src/evidence/policy";
import { stratumOf } from "../../src/evidence/rounds";
import { comparisonLevels, suiteLevels } from "../../src/evidence/stats/boundary";
import { seeded } from "../support/random";

type Random = () => number;
type Variant = (random: Random) => object;

export const normal = (random: Random) =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

export const SCORES = {
  uniform: (random) => 100 * random(),
  "bell-shaped": (random) => Math.min(100, Math.max(0, 60 + 15 * normal(random))),
  "of two checks": (random) => 50 * Math.floor(3 * random()),
  "mostly high, sometimes 0": (random) => (random() < 0.2 ? 0 : 85 + 15 * random()),
};

export const scoring = (draw: (random: Random) => number) => (random: Random) => ({
  classification: "failed",
  score: draw(random),
  metrics: {},
});

/** Costs are log-normal around `cost`, with `spread` as the standard deviation of their logs. */
export const passing =
  (rate: number, cost?: number, spread = 0.4) =>
  (random: Random) => ({
    classification: random() < rate ? "passed" : "failed",
    metrics: cost ? { costUsd: cost * Math.exp(spread * normal(random)) } : {},
  });

/** One request, looked at after every pair from the 2nd to the 20th, and stopped when decided. */
export function simulateRequest(
  baseline: Variant,
  candidate: Variant,
  policy: object,
  runs: number,
) {
  const rule = {
    policy: { ...DEFAULT_POLICY, minimumMatchedPairs: 2, minimumMeanScoreGain: 0, ...policy },
    levels: comparisonLevels(1),
  };
  return sharesOf(runs, (random) => {
    const rounds = [];
    while (rounds.length < 20) {
      rounds.push({ baseline: baseline(random), candidate: candidate(random) });
      const status = STATUS_AT[climb([stratumOf(rounds)], rule)];
      if (isDecisive(status)) return status;
    }
  });
}

/** A suite that runs task by task. With `peek`, it is also looked at and stopped after any task. */
export function simulateSuite(tasks: Variant[][], { trials, policy = {}, peek = false, runs }) {
  return sharesOf(runs, (random) => {
    const strata = [];
    for (const [baseline, candidate] of tasks) {
      const round = () => ({ baseline: baseline(random), candidate: candidate(random) });
      strata.push(stratumOf(Array.from({ length: trials }, round)));
      const isComplete = strata.length === tasks.length;
      if (!isComplete && !peek) continue;
      const rule = { policy: { ...DEFAULT_POLICY, ...policy }, levels: suiteLevels(1, isComplete) };
      const status = STATUS_AT[climb(strata, rule)];
      if (isDecisive(status)) return status;
    }
  });
}

/** Pass rates spread evenly from `low` to `high`. */
export function difficulties(tasks: number, low = 0.1, high = 0.9) {
  return Array.from({ length: tasks }, (_, index) => low + ((high - low) * index) / (tasks - 1));
}

function sharesOf(runs: number, once: (random: Random) => string | undefined) {
  const random = seeded(1);
  const statuses = Array.from({ length: runs }, () => once(random));
  const share = (...wanted: string[]) =>
    statuses.filter((each) => wanted.includes(each)).length / runs;
  return { accept: share("accept", "need_more_work"), reject: share("reject") };
}
