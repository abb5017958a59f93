// How strict one look at the data must be, so that all looks together err at most 5% of the time.
// test/evidence/error-rates.test.ts proves these levels, and docs/verdicts.md explains them.
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";

/** The one-sided chance of error that a look after so many pairs may spend on each kind of test. */
export type Levels = (pairs: number) => {
  /** That there is a difference. */
  difference: number;
  /** That a loss is within the margin. */
  margin: number;
};

/**
 * For a look after each of up to 20 pairs, with `family` contrasts that share the 5%. Early looks
 * can seldom rule out a loss, so that test saves its share for the late ones. Its tail is heavier
 * than the normal one, so a family divides it by more than its size.
 */
export function comparisonLevels(family: number): Levels {
  return (pairs) => ({
    difference: 0.0115 / family,
    margin: (0.018 * (pairs / 20) ** 2) / family ** 1.3,
  });
}

/** A suite's size is fixed at lock, so the look at its end can spend far more than any other. */
export function suiteLevels(family: number, isComplete: boolean): Levels {
  const level = (isComplete ? 0.025 : 0.0005) / family;
  return () => ({ difference: level, margin: level });
}

/** The z that a test must reach. */
export function boundaryOf(level: number): number {
  return normalQuantile(1 - level, 0, 1);
}
