// The differences that the ladder weighs, taken from the paired trials of one task or of many.
import { mapSides, unzip, type Sides, type Stratum } from "./rounds";
import {
  differenceOfMeans,
  differenceOfRates,
  mean,
  type Difference,
  type Sample,
} from "./stats/difference";
import { hasPassed, type Trial } from "./trials";

export function passRateDifference(strata: readonly Stratum[]): Difference {
  return differenceOfRates(samplesOf(strata, (trial) => Number(hasPassed(trial))));
}

/** On a scale of 0 to 1, like a pass rate. */
export function scoreDifference(strata: readonly Stratum[]): Difference {
  return differenceOfMeans(samplesOf(strata, ({ score = 0 }) => score / 100));
}

export interface Spending {
  unit: "costUsd" | "totalTokens";
  /** The pairs in which both trials recorded it. */
  pairs: number;
  perTrial: Sides<number>;
  /** Relative to each task's own mean, so that a dear task does not drown out the others. */
  difference: Difference;
}

/** Cost, or tokens where there is none. */
export function spendingOf(strata: readonly Stratum[]): Spending | undefined {
  return spendingIn("costUsd", strata) ?? spendingIn("totalTokens", strata);
}

/** Undefined unless most pairs recorded it, since the others may well be the dear ones. */
export function spendingIn(
  unit: Spending["unit"],
  strata: readonly Stratum[],
): Spending | undefined {
  const samples = samplesOf(strata, ({ metrics }) => metrics[unit]);
  const amounts = mapSides(unzip(samples), joined);
  const pairs = amounts.baseline.length;
  if (pairs * 2 <= pairsOf(strata).length) return undefined;
  const relative = samples.map((sample) => {
    const scale = mean([...sample.baseline, ...sample.candidate]) || 1;
    return mapSides(sample, (side) => side.map((amount) => amount / scale));
  });
  return {
    unit,
    pairs,
    perTrial: mapSides(amounts, mean),
    difference: differenceOfMeans(relative),
  };
}

export function pairsOf(strata: readonly Stratum[]): Sides<Trial>[] {
  return joined(strata.map(({ pairs }) => pairs));
}

export function finishedOf(strata: readonly Stratum[]): Sides<Trial[]> {
  return mapSides(unzip(strata.map(({ finished }) => finished)), joined);
}

function samplesOf(
  strata: readonly Stratum[],
  valueOf: (trial: Trial) => number | undefined,
): Sample[] {
  return strata
    .map(({ pairs }) => unzip(pairs.map((pair) => mapSides(pair, valueOf)).filter(hasBoth)))
    .filter(({ baseline }) => baseline.length > 0);
}

/** Many times quicker than `flat`, which would be most of the time that a verdict takes. */
function joined<Value>(lists: readonly Value[][]): Value[] {
  return ([] as Value[]).concat(...lists);
}

function hasBoth(pair: Sides<number | undefined>): pair is Sides<number> {
  return pair.baseline !== undefined && pair.candidate !== undefined;
}
