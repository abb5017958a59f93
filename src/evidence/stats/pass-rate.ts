// What one run's count of passes says of its own pass rate.
import { bisect } from "./bisect";

/** Clopper and Pearson's exact 95% interval. */
export function passRateInterval(passed: number, trials: number) {
  return { low: lowestRate(passed, trials), high: 1 - lowestRate(trials - passed, trials) };
}

/** The unbiased estimate for each k: the share of all ways to pick k trials that hold a pass. */
export function passAtK(passed: number, trials: number): number[] {
  let allFail = 1;
  return Array.from({ length: trials }, (_, picked) => {
    allFail *= Math.max(0, trials - passed - picked) / (trials - picked);
    return 1 - allFail;
  });
}

function lowestRate(passed: number, trials: number): number {
  return passed === 0 ? 0 : bisect(0, 1, (rate) => chanceOfFewer(passed, trials, rate) > 0.975);
}

/** In logarithms, since the terms for a whole suite's trials are too small for a float. */
function chanceOfFewer(passed: number, trials: number, rate: number): number {
  let logTerm = trials * Math.log(1 - rate);
  let chance = 0;
  for (let count = 0; count < passed; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log(((trials - count) * rate) / ((count + 1) * (1 - rate)));
  }
  return chance;
}
