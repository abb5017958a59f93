// Which trials are still to run, in what order, and when to stop starting them.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import { countedAttempts, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes, type Definition, type FreshLane } from "../evidence/definition";
import type { Stop } from "../evidence/log";
import { END_WORDS, endingOf, isUnjudged, outcomeOf } from "../evidence/outcome";
import { dollars } from "../evidence/phrases";

export interface Slot {
  lane: FreshLane;
  trial: number;
  /** The attempt that was not judged, if this trial has been tried before. */
  earlier?: Attempt;
}

const FAILURES_IN_A_ROW = 3;

/** Every trial that has no judged attempt, in the order to run them. */
export function pendingSlots(comparison: Comparison): Slot[] {
  const attempts = countedAttempts(comparison);
  return orderOf(comparison.definition).flatMap((slot) => {
    const earlier = attempts.find(
      ({ laneId, trial }) => laneId === slot.lane.id && trial === slot.trial,
    );
    const isJudged =
      earlier && outcomeOf(comparison, earlier)?.classification !== "infrastructure_error";
    return isJudged ? [] : { ...slot, earlier };
  });
}

/**
 * Round by round, so that a verdict can come early, and shuffled within each round, so that no run
 * always goes first. More trials extend the order without changing it.
 */
export function orderOf(definition: Definition): Slot[] {
  const lanes = freshLanes(definition);
  const random = mersenne(definition.seed);
  const rounds = Math.max(...lanes.map(({ trials }) => trials));
  return Array.from({ length: rounds }, (_, index) => index + 1).flatMap((trial) =>
    lanes
      .map((lane) => ({ lane, draw: uniformInt(random, 0, 2 ** 30) }))
      .sort((a, b) => a.draw - b.draw)
      .flatMap(({ lane }) => (trial <= lane.trials ? { lane, trial } : [])),
  );
}

/** The agent finished and its work is saved, so grading it again is enough. */
export function needsOnlyGrading({ report, result }: Attempt): boolean {
  return report !== undefined && result !== undefined && !isUnjudged(report.ending);
}

/** Why no further trial should start. `finished` is this sitting's attempts, in the order they ended. */
export function reasonToStop(comparison: Comparison, finished: Attempt[]): Stop | undefined {
  return costCapReached(comparison, finished) ?? repeatedFailure(comparison, finished);
}

function costCapReached(
  { definition: { maxCostUsd }, attempts }: Comparison,
  finished: Attempt[],
): Stop | undefined {
  if (maxCostUsd === undefined) return undefined;
  const spent = attempts.reduce((sum, attempt) => sum + (costOf(attempt) ?? 0), 0);
  if (spent >= maxCostUsd) {
    return {
      reason: "cost-cap",
      detail: `Trials have cost ${dollars(spent)}, and the cap is ${dollars(maxCostUsd)}.`,
    };
  }
  const unpriced = finished.find(
    (attempt) => endingOf(attempt).reason === "completed" && costOf(attempt) === undefined,
  );
  if (!unpriced) return undefined;
  const cause = `A trial of ${unpriced.laneId} has no cost, so the cap of ${dollars(maxCostUsd)} cannot be kept.`;
  return {
    reason: "unpriced",
    detail: `${cause} Give its model's prices and resume, or run again without a cap.`,
  };
}

function costOf({ report }: Attempt): number | undefined {
  return report?.metrics.costUsd;
}

/** Runs are interleaved, so one broken run never fails three times in a row overall. */
function repeatedFailure({ definition }: Comparison, finished: Attempt[]): Stop | undefined {
  const groups = [
    { name: "trials", attempts: finished },
    ...freshLanes(definition).map(({ id }) => ({
      name: `trials of ${id}`,
      attempts: finished.filter(({ laneId }) => laneId === id),
    })),
  ];
  for (const { name, attempts } of groups) {
    const endings = attempts.slice(-FAILURES_IN_A_ROW).map(endingOf);
    const last = endings[FAILURES_IN_A_ROW - 1];
    if (!last || !endings.every(isUnjudged)) continue;
    const cause = `${FAILURES_IN_A_ROW} ${name} in a row could not be judged (${END_WORDS[last.reason]}).`;
    return { reason: "failing", detail: `${cause} ${last.detail ?? ""}`.trim() };
  }
  return undefined;
}
