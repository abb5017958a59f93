// The one decision rule, for a comparison, a suite, a frozen result and the power table alike:
// infrastructure health, number of pairs, regression, gain, cost guardrail.
import { Type, type Static } from "@sinclair/typebox";
import {
  finishedOf,
  pairsOf,
  passRateDifference,
  scoreDifference,
  spendingIn,
  spendingOf,
} from "./measures";
import type { DecisionPolicy } from "./policy";
import type { Stratum } from "./rounds";
import { oneOf } from "./shapes";
import { boundaryOf, type Levels } from "./stats/boundary";
import { lowerBound, upperBound, type Difference } from "./stats/difference";
import { hasPassed, isNotJudged, type Trial } from "./trials";

export const STATUSES = [
  "accept",
  "reject",
  "need_more_work",
  "insufficient_evidence",
  "infrastructure_error",
  "descriptive",
] as const;
export const Status = oneOf(...STATUSES);
export type Status = Static<typeof Status>;

export interface Rule {
  policy: DecisionPolicy;
  levels: Levels;
}

/** Where on the ladder the evidence comes to rest, and the status that this earns. */
export const STATUS_AT = {
  unhealthy: "infrastructure_error",
  "too-few": "insufficient_evidence",
  worse: "reject",
  dearer: "reject",
  undecided: "insufficient_evidence",
  "small-gain": "insufficient_evidence",
  "loss-possible": "insufficient_evidence",
  "nothing-achieved": "insufficient_evidence",
  "over-budget": "need_more_work",
  better: "accept",
} as const satisfies Record<string, Status>;
export type Rung = keyof typeof STATUS_AT;

export function climb(strata: readonly Stratum[], rule: Rule): Rung {
  const { policy } = rule;
  const { baseline, candidate } = finishedOf(strata);
  if (isUnhealthy(baseline, policy) || isUnhealthy(candidate, policy)) return "unhealthy";
  if (pairsOf(strata).length < policy.minimumMatchedPairs) return "too-few";

  const boundaries = boundariesOf(strata, rule);
  const quality = qualityOf(strata, policy);
  if (quality.zAbove(0) <= -boundaries.loss) return "worse";
  if (policy.metric === "cheaper") return climbOnSpending(strata, quality, rule);
  if (quality.zAbove(0) < boundaries.gain) return "undecided";
  // A score is a percentage, and the rounding keeps a gain of exactly the minimum from missing it.
  const gain = Math.round(quality.estimate * 1e8) / 1e6;
  if (policy.metric === "score" && gain < policy.minimumMeanScoreGain) return "small-gain";
  const cost = spendingIn("costUsd", strata)?.perTrial;
  const isOverBudget = cost && cost.candidate / cost.baseline > policy.maxCostRatio + 1e-9;
  return isOverBudget ? "over-budget" : "better";
}

/** Taken per lane, since errors that fall on one side are the ones that can bias a verdict. */
export function isUnhealthy(trials: readonly Trial[], policy: DecisionPolicy): boolean {
  return trials.filter(isNotJudged).length / trials.length > policy.maxInfrastructureErrorRatio;
}

export function isDecisive(status: Status): boolean {
  return status === "accept" || status === "reject" || status === "need_more_work";
}

/** The candidate's pass rate or score less the baseline's, in points. */
export const Interval = Type.Object({
  estimate: Type.Number(),
  low: Type.Number(),
  high: Type.Number(),
});
export type Interval = Static<typeof Interval>;

/** Every difference that the ladder's own tests do not rule out, so the two always agree. */
export function intervalOf(strata: readonly Stratum[], rule: Rule): Interval | undefined {
  if (pairsOf(strata).length < rule.policy.minimumMatchedPairs) return undefined;
  const { gain, loss, margin } = boundariesOf(strata, rule);
  const quality = qualityOf(strata, rule.policy);
  return {
    estimate: 100 * quality.estimate,
    low: 100 * lowerBound(quality, rule.policy.metric === "cheaper" ? margin : gain),
    high: 100 * upperBound(quality, loss),
  };
}

/** The difference in the primary metric, or under `cheaper` in what must be no worse. */
export function qualityOf(strata: readonly Stratum[], { metric }: DecisionPolicy): Difference {
  return metric === "score" ? scoreDifference(strata) : passRateDifference(strata);
}

/** `accept` needs both tests, so each may spend the whole level. */
function climbOnSpending(strata: readonly Stratum[], passRate: Difference, rule: Rule): Rung {
  const { gain, loss, margin } = boundariesOf(strata, rule);
  const isShown = (direction: 1 | -1, boundary: number, among: readonly Stratum[]) => {
    const spending = spendingOf(among);
    if (!spending) return false;
    const { baseline, candidate } = spending.perTrial;
    const z = spending.difference.zAbove(0);
    return direction * z >= boundary && direction * (candidate - baseline) > 0;
  };
  if (isShown(1, loss, strata)) return "dearer";
  if (!isShown(-1, gain, strata)) return "undecided";

  // Giving up is cheap, so a saving counts only where the checks show that work was done.
  const achieved = strata.filter(
    ({ pairs, passesUntouched }) =>
      !passesUntouched && pairs.some(({ candidate }) => hasPassed(candidate)),
  );
  if (!isShown(-1, gain, achieved)) return "nothing-achieved";
  return passRate.zAbove(-rule.policy.marginPoints / 100) >= margin ? "better" : "loss-possible";
}

function boundariesOf(strata: readonly Stratum[], { policy, levels }: Rule) {
  const { difference, margin } = levels(pairsOf(strata).length);
  // Under `cheaper` either of two tests rejects, so they share the level.
  const rejections = policy.metric === "cheaper" ? 2 : 1;
  return {
    gain: boundaryOf(difference),
    loss: boundaryOf(difference / rejections),
    margin: boundaryOf(margin),
  };
}
