// How strict one look at the data must be, so that all looks together err at most 5% of the time.
// test/evidence/error-rates.test.ts proves these levels, and docs/verdicts.md explains them.
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";

/** The one-sided chance of error that a single look may spend on each kind of test. */
export interface Levels {
  /** That there is a difference. */
  difference: number;
  /** That a loss is within the margin. */
  margin: number;
}

/**
 * For a look after each of up to 20 pairs. Early looks can seldom rule out a loss, so that test
 * saves its share for the late ones.
 */
export function levelsAfter(pairs: number): Levels {
  return { difference: 0.0115, margin: 0.0009 * pairs };
}

/** A suite's size is fixed at lock, so the look at its end can spend far more than any other. */
export function suiteLevels(isComplete: boolean): Levels {
  const level = isComplete ? 0.025 : 0.0005;
  return { difference: level, margin: level };
}

/** The z that a test must reach when `tests` of them share one level. */
export function boundaryOf(level: number, tests: number): number {
  return normalQuantile(1 - level / tests, 0, 1);
}
