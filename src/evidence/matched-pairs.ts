// Wins per pair are reported because the formats ask for them. No verdict rests on them: trials
// with the same index share no randomness.
import { Type, type Static } from "@sinclair/typebox";
import { mean } from "./stats/difference";
import { hasPassed, isJudged, isNotJudged, type Trial } from "./trials";

export const MatchedPairs = Type.Object({
  /** Trial indexes that both lanes completed. */
  pairs: Type.Integer(),
  candidateWins: Type.Integer(),
  baselineWins: Type.Integer(),
  ties: Type.Integer(),
  meanScoreDelta: Type.Optional(Type.Number()),
});
export type MatchedPairs = Static<typeof MatchedPairs>;

/** There are none unless `laneIds` names exactly a baseline and a candidate. */
export function matchedPairsOf(
  rows: readonly (Trial & { laneId: string; trial: number })[],
  laneIds: readonly string[],
): MatchedPairs {
  const [baselines = [], candidates = []] = (laneIds.length === 2 ? laneIds : []).map((id) =>
    rows.filter((row) => row.laneId === id && !isNotJudged(row)),
  );
  const pairs = baselines.flatMap((baseline) => {
    const candidate = candidates.find(({ trial }) => trial === baseline.trial);
    return candidate ? { baseline, candidate } : [];
  });
  const judged = pairs.filter(
    ({ baseline, candidate }) => isJudged(baseline) && isJudged(candidate),
  );
  const count = (lead: number) =>
    judged.filter((pair) => +hasPassed(pair.candidate) - +hasPassed(pair.baseline) === lead).length;
  const deltas = judged.map((pair) => (pair.candidate.score ?? 0) - (pair.baseline.score ?? 0));
  return {
    pairs: pairs.length,
    candidateWins: count(1),
    baselineWins: count(-1),
    ties: count(0),
    meanScoreDelta: deltas.length > 0 ? mean(deltas) : undefined,
  };
}
