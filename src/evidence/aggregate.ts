// What one lane's trials add up to. A figure that was not recorded is absent, never zero.
import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "./shapes";
import { mean, sum } from "./stats/difference";
import { passAtK, passRateInterval } from "./stats/pass-rate";
import { hasPassed, isJudged, isNotJudged, type Trial } from "./trials";

const Figure = Type.Optional(Type.Number());

export const Aggregate = Type.Object({
  /** Those that have finished. */
  trials: Type.Integer(),
  /** Passed, failed or ungraded. */
  completedTrials: Type.Integer(),
  /** Passed or failed. */
  judgedTrials: Type.Integer(),
  infrastructureErrors: Type.Integer(),
  passedTrials: Type.Integer(),
  /** From 0 to 1, of the judged trials. */
  passRate: Figure,
  /** The exact 95% interval of this rate alone. Only a contrast's interval compares two. */
  passRateInterval: Type.Optional(Type.Object({ low: Type.Number(), high: Type.Number() })),
  /** At index k - 1, the chance that at least one of k trials passes. */
  passAtK: Type.Array(Type.Number()),
  meanScore: Figure,
  /** The means are over the completed trials that recorded the figure. */
  meanDurationMs: Figure,
  meanTokens: Figure,
  meanCalls: Figure,
  costPerCompletedTrialUsd: Figure,
  /** This and the next two are absent unless every completed trial has a cost. */
  totalCostUsd: Figure,
  costPerAttemptedTrialUsd: Figure,
  costPerPassedTrialUsd: Figure,
  /** `computed` if any cost came from tokens and the user's prices. */
  costSource: Type.Optional(oneOf("reported", "computed")),
});
export type Aggregate = Static<typeof Aggregate>;

export function aggregateOf(trials: readonly Trial[]): Aggregate {
  const completed = trials.filter((trial) => !isNotJudged(trial));
  // Among ungraded trials only a timeout or a refusal has an outcome, and those alone give no rate.
  const isUngraded = !completed.every(isJudged) && !completed.some(({ manual }) => manual);
  const judged = isUngraded ? [] : trials.filter(isJudged);
  const passed = trials.filter(hasPassed).length;
  const meanOf = (figure: (trial: Trial) => number | undefined) => {
    const recorded = completed.flatMap((trial) => figure(trial) ?? []);
    return recorded.length > 0 ? mean(recorded) : undefined;
  };
  return {
    trials: trials.length,
    completedTrials: completed.length,
    judgedTrials: judged.length,
    infrastructureErrors: trials.length - completed.length,
    passedTrials: passed,
    ...(judged.length > 0 && {
      passRate: passed / judged.length,
      passRateInterval: passRateInterval(passed, judged.length),
    }),
    passAtK: passAtK(passed, judged.length),
    meanScore: isUngraded ? undefined : meanOf(({ score }) => score),
    meanDurationMs: meanOf(({ durationMs }) => durationMs),
    meanTokens: meanOf(({ metrics }) => metrics.totalTokens),
    meanCalls: meanOf(({ metrics }) => metrics.calls),
    costPerCompletedTrialUsd: meanOf(({ metrics }) => metrics.costUsd),
    ...(completed.every(hasCost) && totalCostOf(trials, passed)),
    costSource: costSourceOf(trials),
  };
}

export function costSourceOf(trials: readonly Trial[]): Aggregate["costSource"] {
  if (trials.some(({ metrics }) => metrics.costSource === "computed")) return "computed";
  return trials.some(hasCost) ? "reported" : undefined;
}

function hasCost({ metrics }: Trial): boolean {
  return metrics.costUsd !== undefined;
}

function totalCostOf(trials: readonly Trial[], passed: number): Partial<Aggregate> {
  const costs = trials.flatMap(({ metrics }) => metrics.costUsd ?? []);
  if (costs.length === 0) return {};
  return {
    totalCostUsd: sum(costs),
    costPerAttemptedTrialUsd: mean(costs),
    costPerPassedTrialUsd: passed > 0 ? sum(costs) / passed : undefined,
  };
}
