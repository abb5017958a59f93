// One statistic serves every metric: the difference between two groups of equal size, over its
// standard error under the hypothesis being tested, summed over tasks. For a pass rate it is the
// Miettinen-Nurminen score test, which at zero is the pooled z, and over tasks Mantel-Haenszel's.
import { bisect } from "./bisect";

/** What the two sides yielded on one task. Both have the same length, of at least one. */
export interface Sample {
  baseline: number[];
  candidate: number[];
}

/** The candidate's mean less the baseline's. */
export interface Difference {
  estimate: number;
  /** How many standard errors the estimate lies above a supposed true difference. */
  zAbove(supposed: number): number;
}

/** For values that are 0 or 1. */
export function differenceOfRates(samples: readonly Sample[]): Difference {
  return differenceOf(samples, ({ baseline, candidate }) => {
    const rates = [mean(baseline), mean(candidate)] as const;
    const unbiased = (2 * baseline.length) / (2 * baseline.length - 1);
    return (supposed) => {
      const rate = likeliestBaselineRate(...rates, supposed);
      return unbiased * (bernoulliVariance(rate) + bernoulliVariance(rate + supposed));
    };
  });
}

/**
 * For any values. Its variance is that of all ways to deal the values out between the two sides,
 * so it assumes nothing of their distribution. Away from zero, values must lie between 0 and 1.
 */
export function differenceOfMeans(samples: readonly Sample[]): Difference {
  return differenceOf(samples, ({ baseline, candidate }) => {
    const values = [...baseline, ...candidate];
    const centre = mean(values);
    const spread = sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
    // A few trials that agree may have missed a rare extreme, which the second term allows for.
    return (supposed) => 2 * spread + bernoulliVariance(Math.abs(supposed));
  });
}

/** For one difference per task, where each task is one draw from all tasks like it. */
export function differenceAcross(differences: readonly number[]): Difference {
  const samples = differences.map((difference) => ({ baseline: [0], candidate: [difference] }));
  return differenceOf(samples, ({ candidate }) => (supposed) => {
    return mean(candidate) ** 2 + bernoulliVariance(Math.abs(supposed));
  });
}

/** The lowest true difference that the test allows. It is positive just when zero is ruled out. */
export function lowerBound(difference: Difference, boundary: number): number {
  const isRuledOut = (supposed: number) => difference.zAbove(supposed) >= boundary;
  return isRuledOut(0)
    ? bisect(0, difference.estimate, isRuledOut)
    : bisect(-1, Math.min(0, difference.estimate), isRuledOut);
}

export function upperBound(difference: Difference, boundary: number): number {
  const mirrored = {
    estimate: -difference.estimate,
    zAbove: (supposed: number) => -difference.zAbove(-supposed),
  };
  return -lowerBound(mirrored, boundary);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Below this, a difference is left over from rounding. */
const EPSILON = 1e-9;

/** `varianceOf` gives the variance of one pair's difference, were `supposed` the true difference. */
function differenceOf(
  samples: readonly Sample[],
  varianceOf: (sample: Sample) => (supposed: number) => number,
): Difference {
  const tasks = samples.map((sample) => ({
    pairs: sample.baseline.length,
    gain: sum(sample.candidate) - sum(sample.baseline),
    varianceAt: varianceOf(sample),
  }));
  const pairs = sum(tasks.map((task) => task.pairs));
  const estimate = sum(tasks.map(({ gain }) => gain)) / pairs;
  const zAbove = (supposed: number) => {
    if (!(Math.abs(estimate - supposed) > EPSILON)) return 0;
    const variance = sum(tasks.map((task) => task.pairs * task.varianceAt(supposed)));
    return (pairs * (estimate - supposed)) / Math.sqrt(variance);
  };
  return { estimate, zAbove };
}

function bernoulliVariance(rate: number): number {
  return Math.max(0, rate * (1 - rate));
}

/**
 * The baseline's rate that makes the observed rates likeliest, given the true difference. The
 * likelihood's slope is zero at a root of a cubic, which Viète's formula gives.
 */
function likeliestBaselineRate(baseline: number, candidate: number, difference: number): number {
  const pooled = (baseline + candidate) / 2;
  if (difference === 0) return pooled;
  const b = 1.5 * difference - 1 - pooled;
  const c = pooled + difference * (difference / 2 - 1 - baseline);
  const d = (baseline * difference * (1 - difference)) / 2;
  const radius = Math.sqrt(b ** 2 / 9 - c / 3);
  const cosine = (b ** 3 / 27 - (b * c) / 6 + d / 2) / radius ** 3;
  const angle = (Math.PI + Math.acos(Math.min(1, Math.max(-1, cosine)))) / 3;
  return 2 * radius * Math.cos(angle) - b / 3;
}
