// How outcomes and verdicts look, so that the pages and the Source Control view agree. Each has a
// codicon of its own: colour is never the only signal.
import type { Status } from "../evidence/compare-set";
import { countedAttempts, stateOf, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import {
  CLASSIFICATION_WORDS,
  endingOf,
  outcomeOf,
  type Classification,
} from "../evidence/outcome";
import { countOf } from "../evidence/phrases";
import { isNotJudged, trialRowsOf } from "../evidence/trials";

export type Tone = "good" | "bad" | "warning" | "info" | "muted";

export interface Look {
  icon: string;
  tone?: Tone;
}

export const OUTCOME_LOOKS: Record<Classification, Look> = {
  passed: { icon: "pass", tone: "good" },
  failed: { icon: "error", tone: "bad" },
  ungraded: { icon: "circle-large-outline" },
  infrastructure_error: { icon: "warning", tone: "warning" },
};

export const STATUS_LOOKS: Record<Status, Look> = {
  accept: OUTCOME_LOOKS.passed,
  reject: OUTCOME_LOOKS.failed,
  need_more_work: { icon: "tools" },
  insufficient_evidence: { icon: "question" },
  infrastructure_error: OUTCOME_LOOKS.infrastructure_error,
  descriptive: { icon: "eye" },
};

/** "passed", "not judged (rate limit)", or the stage of a trial that is running. */
export function trialWords(comparison: Comparison, attempt: Attempt): string {
  const outcome = outcomeOf(comparison, attempt);
  if (!outcome) return attempt.stage ?? "";
  const why = outcome.manual ? "manual" : outcome.cause;
  return CLASSIFICATION_WORDS[outcome.classification] + (why ? ` (${why})` : "");
}

/** "3 of 10 trials" */
export function progressOf(comparison: Comparison): string {
  const planned = freshLanes(comparison.definition).reduce((sum, { trials }) => sum + trials, 0);
  const done = countedAttempts(comparison).filter((attempt) => {
    const isCutShort = ["cancelled", "interrupted"].includes(endingOf(attempt).reason);
    return !attempt.stage && !isCutShort;
  });
  return `${done.length} of ${countOf(planned, "trial")}`;
}

/** Whether to offer Resume: trials are missing or were not judged, and still matter. */
export function canResume(comparison: Comparison): boolean {
  const state = stateOf(comparison);
  if (comparison.imported || state === "running") return false;
  if (state !== "finished") return true;
  return comparison.stop?.reason !== "decided" && trialRowsOf(comparison).some(isNotJudged);
}
