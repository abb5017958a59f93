// How far two runs can be held against each other, and what each run is called.
import { attributionOf, laneOf } from "./attribution";
import { stateOf, type Comparison } from "./comparison";
import { freshLanes, type Definition, type ObservedLane } from "./definition";
import { isUnhealthy } from "./ladder";
import { matchedPairsOf } from "./matched-pairs";
import { decisiveGapOf } from "./observed";
import { countOf } from "./phrases";
import { trialRowsOf } from "./trials";

export interface Comparability {
  level: "Controlled" | "Partial" | "Observational" | "Incomparable";
  /** The decisive limit, in a sentence. */
  limit: string;
}

/** An Alternative is a fresh run outside the focused pair. */
export type Role = "Reference" | "Baseline" | "Candidate" | "Alternative";

export function comparabilityOf(
  comparison: Comparison,
  leftId: string,
  rightId: string,
): Comparability {
  const { definition } = comparison;
  if (leftId === rightId) return { level: "Incomparable", limit: "Choose two different runs." };
  const laneIds = [leftId, rightId];
  const observed = laneIds
    .map((id) => laneOf(definition, id))
    .find((lane) => lane.origin === "observed");
  if (observed) return besideReference(comparison, observed);

  const { mode, movedAxes, detail } = attributionOf(definition, laneIds);
  if (mode === "descriptive") {
    return { level: movedAxes.length > 1 ? "Incomparable" : "Partial", limit: detail };
  }
  const limit = shortfallOf(comparison, laneIds);
  return limit
    ? { level: "Partial", limit }
    : { level: "Controlled", limit: `${detail} The result holds for this request alone.` };
}

/** `focus` is the focused pair, baseline first. By default it is the first two fresh lanes. */
export function roleOf(definition: Definition, laneId: string, focus?: readonly string[]): Role {
  if (laneOf(definition, laneId).origin === "observed") return "Reference";
  const [baseline, candidate] = focus ?? freshLanes(definition).map(({ id }) => id);
  if (laneId === baseline) return "Baseline";
  return laneId === candidate ? "Candidate" : "Alternative";
}

function besideReference(comparison: Comparison, lane: ObservedLane): Comparability {
  const { definition, environmentReceipt } = comparison;
  const { promptHash = definition.promptHash } = lane.identity;
  if (promptHash !== definition.promptHash) {
    return { level: "Incomparable", limit: "The Reference answered a different request." };
  }
  const limit = decisiveGapOf(definition, lane, environmentReceipt);
  return limit
    ? { level: "Observational", limit }
    : { level: "Partial", limit: "The Reference matches a fresh run, but is one ungraded trial." };
}

function shortfallOf(comparison: Comparison, laneIds: readonly string[]): string | undefined {
  const { definition } = comparison;
  const { policy } = definition;
  const lanes = freshLanes(definition).filter(({ id }) => laneIds.includes(id));
  const rows = trialRowsOf(comparison).filter(({ laneId }) => laneIds.includes(laneId));
  const hasEnded = !["locked", "running"].includes(stateOf(comparison));
  const trials = laneIds.map((id) => rows.filter(({ laneId }) => laneId === id));
  if (hasEnded && trials.some((own) => isUnhealthy(own, policy))) {
    return "Too many trials were not judged.";
  }

  const pairs = hasEnded
    ? matchedPairsOf(rows, laneIds).pairs
    : Math.min(...lanes.map(({ trials }) => trials));
  if (pairs < policy.minimumMatchedPairs) {
    return `With ${countOf(pairs, "trial")} of each run, a difference may well be chance.`;
  }
  if (!definition.grader && !rows.some(({ manual }) => manual))
    return "No check grades the trials.";
  const { completeness } = definition.checkpoint;
  if (completeness.kind === "unverified") return `The start is unverified: ${completeness.reason}`;
  return undefined;
}
