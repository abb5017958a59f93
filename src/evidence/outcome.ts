// The one place that decides whether a trial passed, failed or was not judged.
import { currentGrade, type Attempt, type Comparison } from "./comparison";
import type { Grade } from "./grade";
import { UNJUDGED_ENDS, type Ending } from "./report";

export type Classification = "passed" | "failed" | "ungraded" | "infrastructure_error";

export interface Outcome {
  classification: Classification;
  /** 0 to 100. Absent unless the trial passed or failed. */
  score?: number;
  /** Why, in a few words, where the checks alone do not say. */
  cause?: string;
  /** A person decided, not the checks. */
  manual?: boolean;
}

export const END_WORDS: Record<Ending["reason"], string> = {
  completed: "completed",
  timeout: "ran out of time",
  "turn-limit": "ran out of turns",
  "token-limit": "ran out of tokens",
  refusal: "refused",
  "sign-in": "sign-in",
  "rate-limit": "rate limit",
  "provider-error": "provider error",
  crash: "crash",
  "setup-failed": "failed setup",
  "not-acknowledged": "setting not acknowledged",
  "permission-unanswered": "unanswered permission",
  "permission-rejected": "permission rejected",
  cancelled: "cancelled",
  interrupted: "interrupted",
  "host-error": "Forkpoint error",
};

export const CLASSIFICATION_WORDS: Record<Classification, string> = {
  passed: "passed",
  failed: "failed",
  ungraded: "ungraded",
  infrastructure_error: "not judged",
};

/** Undefined while the attempt is running. */
export function outcomeOf(comparison: Comparison, attempt: Attempt): Outcome | undefined {
  if (attempt.stage) return undefined;
  const ending = endingOf(attempt);
  if (isUnjudged(ending)) return notJudged(END_WORDS[ending.reason]);
  if (attempt.mark) {
    const { passed } = attempt.mark;
    return { classification: passed ? "passed" : "failed", score: passed ? 100 : 0, manual: true };
  }
  const cause = ending.reason === "completed" ? undefined : END_WORDS[ending.reason];
  if (!comparison.definition.grader && !cause) return { classification: "ungraded" };
  if (cause) return { classification: "failed", score: 0, cause };

  const grade = currentGrade(comparison, attempt.grades);
  if (!grade) return notJudged("checks did not finish");
  if (passesUntouched(comparison) && attempt.result?.changes.length === 0) {
    return { classification: "failed", score: 0, cause: "changed nothing" };
  }
  return gradedOutcome(grade);
}

/** How a finished attempt ended: with what went wrong around the agent, or else as the agent did. */
export function endingOf({ failure, report }: Attempt): Ending {
  return failure ?? report?.ending ?? { reason: "interrupted" };
}

export function isUnjudged({ reason }: Ending): boolean {
  return UNJUDGED_ENDS.some((unjudged) => unjudged === reason);
}

/** The checks already pass at the checkpoint, so they show only that nothing broke. */
export function passesUntouched(comparison: Comparison): boolean {
  return currentGrade(comparison, comparison.checkpointGrades)?.passed ?? false;
}

function gradedOutcome({ passed, score, passesWithOwnTests }: Grade): Outcome {
  if (passed) return { classification: "passed", score };
  const cause = passesWithOwnTests ? "passes only with its own test edits" : undefined;
  return { classification: "failed", score, cause };
}

function notJudged(cause: string): Outcome {
  return { classification: "infrastructure_error", cause };
}
