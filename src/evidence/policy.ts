// The thresholds that a comparison is judged under. They are fixed at lock.
import { Type, type Static } from "@sinclair/typebox";
import { LIMITS } from "./limits";
import { closed, oneOf } from "./shapes";

/** `cheaper` is "cheaper and no worse": cost, or tokens where there is none. */
export const Metric = oneOf("pass-rate", "score", "cheaper");
export type Metric = Static<typeof Metric>;

export const DecisionPolicy = closed({
  metric: Metric,
  /** Under `cheaper`, the loss in pass rate that the data must rule out, in points. */
  marginPoints: Type.Number({ exclusiveMinimum: 0, maximum: 50 }),
  minimumMatchedPairs: Type.Integer({ minimum: 2, maximum: LIMITS.trials }),
  maxInfrastructureErrorRatio: Type.Number({ minimum: 0, maximum: 1 }),
  maxCostRatio: Type.Number({ exclusiveMinimum: 0 }),
  minimumMeanScoreGain: Type.Number({ minimum: 0, maximum: 100 }),
});
export type DecisionPolicy = Static<typeof DecisionPolicy>;

export const DEFAULT_POLICY: DecisionPolicy = {
  metric: "pass-rate",
  marginPoints: 20,
  minimumMatchedPairs: 5,
  maxInfrastructureErrorRatio: 0.2,
  maxCostRatio: 1.25,
  minimumMeanScoreGain: 5,
};
