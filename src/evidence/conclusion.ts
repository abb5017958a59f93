// Puts the ladder's finding into plain words: one sentence, and then what a reader should also know.
import { Type, type Static } from "@sinclair/typebox";
import { costSourceOf } from "./aggregate";
import { climb, Interval, intervalOf, Status, STATUS_AT, type Rule, type Rung } from "./ladder";
import { finishedOf, pairsOf, spendingIn, spendingOf } from "./measures";
import { countOf, dollars, listOf, percent, points } from "./phrases";
import { Metric, type DecisionPolicy } from "./policy";
import { mapSides, unzip, type Stratum } from "./rounds";
import { mean } from "./stats/difference";
import { hasPassed, isNotJudged, type Trial } from "./trials";

export const Conclusion = Type.Object({
  status: Status,
  /** The verdict in one sentence, which is shown beside the status and does not repeat it. */
  headline: Type.String(),
  /** Its limits and caveats, a sentence each. */
  notes: Type.Array(Type.String()),
  /** The headline and the notes as one text. */
  reason: Type.String(),
  metric: Type.Optional(Metric),
  /** In score under that metric, and otherwise in pass rate. Absent with too few pairs. */
  difference: Type.Optional(Interval),
});
export type Conclusion = Static<typeof Conclusion>;

export function conclude(strata: readonly Stratum[], rule: Rule): Conclusion {
  const { policy } = rule;
  const rung = climb(strata, rule);
  const status = STATUS_AT[rung];
  const { baseline, candidate } = finishedOf(strata);
  const finished = [...baseline, ...candidate];
  if (rung === "unhealthy")
    return conclusionOf(status, `No verdict: ${notJudgedClause(finished)}.`);

  const difference = intervalOf(strata, rule);
  const isOnCost = policy.metric === "cheaper";
  const sentence = isOnCost ? savingSentence : gainSentence;
  const headline = difference
    ? sentence(rung, strata, policy, difference)
    : tooFewSentence(strata, policy);
  const hasEarlySaving = isOnCost && !difference && spendingOf(strata) !== undefined;
  const notes = [
    hasEarlySaving && `So far ${savingClause(strata)}, and no loss in pass rate is ruled out.`,
    difference && !isOnCost && rangeSentence(rung, policy, difference),
    difference && ceilingSentence(strata, policy),
    ...caveatsOf(strata),
    notJudgedSentence(finished),
  ];
  return { ...withNotes(conclusionOf(status, headline), notes), metric: policy.metric, difference };
}

export function conclusionOf(status: Status, headline: string): Conclusion {
  return { status, headline, notes: [], reason: headline };
}

type Note = string | false | undefined;

export function withNotes(conclusion: Conclusion, more: readonly Note[]): Conclusion {
  const notes = [...conclusion.notes, ...more.filter((note) => typeof note === "string")];
  return { ...conclusion, notes, reason: [conclusion.headline, ...notes].join(" ") };
}

export function notJudgedSentence(trials: readonly Trial[]): Note {
  return trials.some(isNotJudged) && `${notJudgedClause(trials)}.`;
}

function notJudgedClause(trials: readonly Trial[]): string {
  const lost = trials.filter(isNotJudged);
  const causes = listOf([...new Set(lost.flatMap(({ cause }) => cause ?? []))]);
  const share = `${lost.length} of ${countOf(trials.length, "trial")}`;
  return `${share} ${lost.length === 1 ? "was" : "were"} not judged${causes && ` (${causes})`}`;
}

function tooFewSentence(strata: readonly Stratum[], policy: DecisionPolicy): string {
  const needed = `${policy.minimumMatchedPairs} judged pairs of trials`;
  return `A verdict needs ${needed}, and has ${pairsOf(strata).length}.`;
}

function gainSentence(rung: Rung, strata: readonly Stratum[], policy: DecisionPolicy): string {
  const isScore = policy.metric === "score";
  const figures = isScore ? scoreFigures(strata) : passFigures(strata);
  const [better, worse] = isScore
    ? ["scores higher", "scores lower"]
    : ["passes more often", "passes less often"];
  switch (rung) {
    case "better":
      return `The Candidate ${better}: ${figures}.`;
    case "worse":
      return `The Candidate ${worse}: ${figures}.`;
    case "over-budget": {
      const limit = `more than ${policy.maxCostRatio} times as much`;
      return `The Candidate ${better} (${figures}), but costs ${limit} (${costFigures(strata)}).`;
    }
    case "small-gain": {
      const needed = `the ${points(policy.minimumMeanScoreGain)} required`;
      return `The Candidate ${better} (${figures}), but by less than ${needed}.`;
    }
    default:
      return `The Candidate ${isScore ? "scored" : "passed"} ${figures}, which does not settle it.`;
  }
}

/** Always gives the saving, and the largest loss that is still possible. */
function savingSentence(
  rung: Rung,
  strata: readonly Stratum[],
  { marginPoints }: DecisionPolicy,
  { low }: Interval,
): string {
  const saving = savingClause(strata);
  const loss =
    low < 0 ? `its pass rate could be up to ${points(-low)} lower` : "its pass rate is no lower";
  const allowed = `a loss of ${points(marginPoints)} must be ruled out`;
  switch (rung) {
    case "better":
      return `The Candidate is cheaper and no worse: ${saving}, and ${loss}.`;
    case "worse":
      return `The Candidate passes less often (${passFigures(strata)}): ${saving}, but ${loss}.`;
    case "dearer":
      return `The Candidate is not cheaper: ${saving}, and ${loss}.`;
    case "loss-possible":
      return `The Candidate is cheaper, yet may be worse: ${saving}, but ${loss}, and ${allowed}.`;
    case "nothing-achieved":
      return `The checks do not show that the Candidate did the work: ${saving}, and ${loss}.`;
    default:
      return `The Candidate is not shown to be cheaper: ${saving}, and ${loss}.`;
  }
}

function savingClause(strata: readonly Stratum[]): string {
  const spending = spendingOf(strata);
  if (!spending) return "neither cost nor tokens were recorded";
  const { baseline, candidate } = spending.perTrial;
  const isCost = spending.unit === "costUsd";
  if (baseline === 0) return `the Baseline ${isCost ? "cost nothing" : "used no tokens"}`;
  const change = percent(Math.abs(candidate / baseline - 1));
  return isCost
    ? `it cost ${change} ${candidate > baseline ? "more" : "less"} (${costFigures(strata)})`
    : `it used ${change} ${candidate > baseline ? "more" : "fewer"} tokens`;
}

function rangeSentence(rung: Rung, { metric }: DecisionPolicy, { low, high }: Interval): string {
  const subject = `Its true ${metric === "score" ? "mean score" : "pass rate"}`;
  const end = (bound: number) => `${points(Math.abs(bound))} ${bound < 0 ? "lower" : "higher"}`;
  const verb = rung === "undecided" ? "could still be" : "could be";
  return `${subject} ${verb} anywhere from ${end(low)} to ${end(high)}.`;
}

function ceilingSentence(strata: readonly Stratum[], { metric }: DecisionPolicy): Note {
  const trials = pairedTrials(strata);
  const passed = trials.filter(hasPassed).length;
  if (passed > 0 && passed < trials.length) return undefined;
  const fact = `Both always ${passed > 0 ? "passed" : "failed"}`;
  if (metric === "score" && new Set(trials.map(({ score }) => score)).size > 1) return `${fact}.`;
  if (metric === "cheaper" && passed > 0) return `${fact}, so only cost can tell them apart.`;
  return `${fact}, so ${strata.length > 1 ? "these tasks" : "this task"} cannot tell them apart.`;
}

function caveatsOf(strata: readonly Stratum[]): Note[] {
  const trials = pairedTrials(strata);
  const manual = trials.filter((trial) => trial.manual).length;
  const untouched = strata.filter(({ passesUntouched }) => passesUntouched).length;
  const where = strata.length > 1 ? ` in ${countOf(untouched, "task")}` : "";
  return [
    untouched > 0 &&
      `The checks already pass at the checkpoint${where}, so they show only that nothing broke.`,
    trials.length > 0 && costCaveat(strata),
    costSourceOf(trials) === "computed" && "Cost is computed from tokens and your prices.",
    manual > 0 && `${manual} of ${countOf(trials.length, "outcome")} came from a manual mark.`,
  ];
}

function costCaveat(strata: readonly Stratum[]): Note {
  const cost = spendingIn("costUsd", strata);
  const pairs = pairsOf(strata).length;
  if (cost) return cost.pairs < pairs && `Cost was recorded for ${cost.pairs} of ${pairs} pairs.`;
  const cause = costSourceOf(pairedTrials(strata)) ? "too few trials" : "no trial";
  return `Cost was not checked, since ${cause} recorded it.`;
}

function passFigures(strata: readonly Stratum[]): string {
  const pairs = pairsOf(strata);
  const passed = mapSides(unzip(pairs), (trials) => trials.filter(hasPassed).length);
  return `${passed.candidate} of ${pairs.length} trials against the Baseline's ${passed.baseline}`;
}

function scoreFigures(strata: readonly Stratum[]): string {
  const { baseline, candidate } = mapSides(unzip(pairsOf(strata)), (trials) =>
    Number(mean(trials.map(({ score = 0 }) => score)).toFixed(1)),
  );
  return `${candidate} on average against the Baseline's ${baseline}`;
}

function costFigures(strata: readonly Stratum[]): string {
  const { baseline = 0, candidate = 0 } = spendingIn("costUsd", strata)?.perTrial ?? {};
  return `${dollars(candidate)} a trial against ${dollars(baseline)}`;
}

function pairedTrials(strata: readonly Stratum[]): Trial[] {
  return pairsOf(strata).flatMap(({ baseline, candidate }) => [baseline, candidate]);
}
