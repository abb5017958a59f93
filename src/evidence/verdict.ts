// The verdict of each contrast of a comparison, and when it needs no more trials.
import { attributionOf, laneOf } from "./attribution";
import { stateOf, type Comparison } from "./comparison";
import {
  conclude,
  conclusionOf,
  notJudgedSentence,
  withNotes,
  type Conclusion,
} from "./conclusion";
import { freshLanes, type Contrast, type Definition } from "./definition";
import { climb, isDecisive, STATUS_AT, type Rule } from "./ladder";
import { LIMITS } from "./limits";
import { countOf } from "./phrases";
import { looksAt, type Looks, type Sides, type Stratum } from "./rounds";
import { comparisonLevels } from "./stats/boundary";
import { trialRowsOf, type TrialRow } from "./trials";

export function verdictOf(
  comparison: Comparison,
  rows: readonly TrialRow[],
  contrast: Contrast,
): Conclusion {
  const { definition, environmentReceipt } = comparison;
  const own = rows.filter(({ laneId }) => contrast.lanes.includes(laneId));
  const sides = sidesOf(definition, contrast);
  if (!sides) {
    const { detail } = attributionOf(definition, contrast.lanes, environmentReceipt);
    return withNotes(conclusionOf("descriptive", detail), [notJudgedSentence(own)]);
  }
  const looks = looksAt(comparison, rows, sides);
  const look = decidingLook(comparison, looks) ?? looks.latest;
  const conclusion = conclude([look], ruleOf(definition));
  const isUnmarked = !definition.grader && !own.some(({ manual }) => manual);
  if (isUnmarked && conclusion.status !== "infrastructure_error") {
    const headline = "No check is configured, so the trials are ungraded and for inspection only.";
    return withNotes(conclusionOf("insufficient_evidence", headline), [notJudgedSentence(own)]);
  }
  const later = own.length - look.finished.baseline.length - look.finished.candidate.length;
  return withNotes(conclusion, [
    later > 0 &&
      `It was decided after ${look.pairs.length} pairs, without ${countOf(later, "later trial")}.`,
  ]);
}

/**
 * May the runner stop starting trials, of one lane or of all? A lane is done when every contrast
 * that it is in is decided. Standing beside a Reference calls for no further trials.
 */
export function isDecided(comparison: Comparison, laneId?: string): boolean {
  if (!stopsEarly(comparison)) return false;
  const { definition } = comparison;
  const rows = trialRowsOf(comparison);
  const contrasts = definition.contrasts.filter(({ lanes }) =>
    lanes.every((id) => laneOf(definition, id).origin === "execute"),
  );
  const undecided = contrasts.filter((contrast) => !hasDecision(comparison, rows, contrast));
  const isIn = (among: Contrast[], id: string) => among.some(({ lanes }) => lanes.includes(id));
  const laneIds = laneId ? [laneId] : freshLanes(definition).map(({ id }) => id);
  return laneIds.every((id) => isIn(contrasts, id) && !isIn(undecided, id));
}

/** Whether Run More Trials applies: there is room for more, and something is still undecided. */
export function canRunMore(comparison: Comparison): boolean {
  const { definition, suite, imported } = comparison;
  if (suite || imported || stateOf(comparison) !== "finished") return false;
  if (freshLanes(definition).every(({ trials }) => trials >= LIMITS.trials)) return false;
  const rows = trialRowsOf(comparison);
  const decidable = decidableContrasts(definition);
  return decidable.length === 0 || decidable.some((each) => !hasDecision(comparison, rows, each));
}

function ruleOf(definition: Definition): Rule {
  return {
    policy: definition.policy,
    levels: comparisonLevels(decidableContrasts(definition).length),
  };
}

export function decidableContrasts(definition: Definition): Contrast[] {
  return definition.contrasts.filter((contrast) => sidesOf(definition, contrast));
}

/** Undefined for a contrast that is only descriptive. */
export function sidesOf(definition: Definition, { lanes }: Contrast): Sides<string> | undefined {
  const [baseline, candidate] = lanes;
  const { mode } = attributionOf(definition, lanes);
  return mode === "attributable" && baseline && candidate ? { baseline, candidate } : undefined;
}

/** A suite's tasks run to the end, since stopping the clear ones would bias the suite's verdict. */
function stopsEarly({ definition, suite }: Comparison): boolean {
  return definition.earlyStop && definition.grader !== undefined && !suite;
}

/**
 * Where trials stop early, the first look that decides stands, so that trials which were already
 * running cannot contradict the stop. Otherwise all trials were asked for, and the latest counts.
 */
function decidingLook(comparison: Comparison, looks: Looks): Stratum | undefined {
  const rule = ruleOf(comparison.definition);
  const counting = stopsEarly(comparison) ? looks.afterEachRound : [looks.latest];
  return counting.find((look) => isDecisive(STATUS_AT[climb([look], rule)]));
}

function hasDecision(comparison: Comparison, rows: readonly TrialRow[], contrast: Contrast) {
  const sides = sidesOf(comparison.definition, contrast);
  return sides && decidingLook(comparison, looksAt(comparison, rows, sides)) !== undefined;
}
