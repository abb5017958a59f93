// Which trials a verdict may look at, and in what order. Quick trials finish first, so the order in
// which they finish says something of their outcome. The order here does not, and only ever grows
// at its end, which is what the 5% guarantee assumes.
import type { Comparison } from "./comparison";
import { freshLanes } from "./definition";
import { passesUntouched } from "./outcome";
import { isJudged, type Trial, type TrialRow } from "./trials";

export interface Sides<Value> {
  baseline: Value;
  candidate: Value;
}

/** What one task shows of one contrast. */
export interface Stratum {
  /** The rounds in which both trials were judged. */
  pairs: Sides<Trial>[];
  /** The finished trials, paired or not, that the error ratio is taken over. */
  finished: Sides<Trial[]>;
  passesUntouched: boolean;
}

export interface Looks {
  /** The evidence as it stood after each complete round. */
  afterEachRound: Stratum[];
  /** The pairs of all those rounds, and the trials of incomplete rounds too. */
  latest: Stratum;
  /** No planned round is still to run or to be marked. */
  isComplete: boolean;
}

export function looksAt(
  comparison: Comparison,
  rows: readonly TrialRow[],
  laneIds: Sides<string>,
): Looks {
  const finished = mapSides(laneIds, (id) => rows.filter(({ laneId }) => laneId === id));
  const order = roundOrder(comparison, laneIds);
  const rounds: Sides<Trial>[] = [];
  for (const trial of order) {
    const { baseline, candidate } = mapSides(finished, (side) =>
      side.find((row) => row.trial === trial && row.classification !== "ungraded"),
    );
    if (!baseline || !candidate) break;
    rounds.push({ baseline, candidate });
  }
  const untouched = passesUntouched(comparison);
  return {
    afterEachRound: rounds.map((_, index) => stratumOf(rounds.slice(0, index + 1), untouched)),
    latest: { ...stratumOf(rounds, untouched), finished },
    isComplete: rounds.length === order.length,
  };
}

/** A round with a trial that was not judged adds to the error ratio, and gives no pair. */
export function stratumOf(rounds: readonly Sides<Trial>[], passesUntouched = false): Stratum {
  return {
    pairs: rounds.filter(({ baseline, candidate }) => isJudged(baseline) && isJudged(candidate)),
    finished: unzip(rounds),
    passesUntouched,
  };
}

export function mapSides<From, To>(sides: Sides<From>, map: (side: From) => To): Sides<To> {
  return { baseline: map(sides.baseline), candidate: map(sides.candidate) };
}

export function unzip<Value>(pairs: readonly Sides<Value>[]): Sides<Value[]> {
  return {
    baseline: pairs.map(({ baseline }) => baseline),
    candidate: pairs.map(({ candidate }) => candidate),
  };
}

/**
 * The trial numbers that both lanes have, in trial order. A round that Resume ran again goes after
 * every round that had begun by then: in its old place it would rewrite the looks already taken.
 */
function roundOrder({ definition, attempts }: Comparison, laneIds: Sides<string>): number[] {
  const lanes = freshLanes(definition).filter(
    ({ id }) => id === laneIds.baseline || id === laneIds.candidate,
  );
  const planned = Math.min(...lanes.map(({ trials }) => trials));
  const rounds = Array.from({ length: planned }, (_, index) => ({
    trial: index + 1,
    place: index + 1,
  }));
  const begun = new Map(lanes.map(({ id }) => [id, 0]));
  attempts.forEach(({ laneId, trial, attempt }, index) => {
    const [round, highest] = [rounds[trial - 1], begun.get(laneId)];
    if (!round || highest === undefined) return;
    begun.set(laneId, Math.max(highest, trial));
    if (attempt > 1) {
      round.place = Math.max(trial, Math.min(...begun.values())) + index / attempts.length;
    }
  });
  return rounds.sort((a, b) => a.place - b.place).map(({ trial }) => trial);
}
