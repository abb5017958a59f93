// How a comparison and its parts read in the tree, in pickers and in notifications.
import * as vscode from "vscode";
import { treatmentOf } from "../../evidence/attribution";
import { compareSetOf, STATUS_WORDS } from "../../evidence/compare-set";
import { countedAttempts, stateOf, type Attempt, type Comparison } from "../../evidence/comparison";
import { freshLanes } from "../../evidence/definition";
import {
  CLASSIFICATION_WORDS,
  endingOf,
  outcomeOf,
  type Classification,
} from "../../evidence/outcome";
import { countOf } from "../../evidence/phrases";

interface Look {
  icon: vscode.ThemeIcon;
  description: string;
}

const icon = (id: string, color?: string) =>
  new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);

const RUNNING = icon("loading~spin");
const GOOD = icon("pass", "testing.iconPassed");
const BAD = icon("error", "testing.iconFailed");
const UNSURE = icon("warning", "list.warningForeground");

const OUTCOME_ICONS: Record<Classification, vscode.ThemeIcon> = {
  passed: GOOD,
  failed: BAD,
  ungraded: icon("circle-large-outline"),
  infrastructure_error: UNSURE,
};

const STATUS_ICONS: Record<keyof typeof STATUS_WORDS, vscode.ThemeIcon> = {
  accept: GOOD,
  reject: BAD,
  need_more_work: icon("tools"),
  insufficient_evidence: icon("question"),
  infrastructure_error: UNSURE,
  descriptive: icon("eye"),
};

export function comparisonLook(comparison: Comparison): Look & { detail: string } {
  const { definition, createdAt } = comparison;
  const laneIds = definition.lanes.map(({ id }) => id);
  const detail = `${treatmentOf(definition, laneIds)} · ${timeOf(createdAt)}`;
  const state = stateOf(comparison);
  if (state === "locked") return { icon: icon("lock"), description: "not started", detail };
  if (state !== "finished") {
    const description = `${state}, ${progressOf(comparison)}`;
    return { icon: state === "running" ? RUNNING : icon("debug-pause"), description, detail };
  }
  const statuses = new Set(verdictsOf(comparison).map(({ status }) => status));
  const [first, ...others] = statuses;
  return {
    icon: first && others.length === 0 ? STATUS_ICONS[first] : icon("checklist"),
    description: [...statuses].map((status) => STATUS_WORDS[status]).join(", "),
    detail,
  };
}

export function trialLook(comparison: Comparison, attempt: Attempt): Look {
  const outcome = outcomeOf(comparison, attempt);
  if (!outcome) return { icon: RUNNING, description: attempt.stage ?? "" };
  const { classification, cause, manual } = outcome;
  const why = manual ? "manual" : cause;
  const words = CLASSIFICATION_WORDS[classification] + (why ? ` (${why})` : "");
  const files = attempt.result ? ` · ${countOf(attempt.result.changes.length, "file")}` : "";
  return { icon: OUTCOME_ICONS[classification], description: words + files };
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

export function sentencesOf(comparison: Comparison): string[] {
  return verdictsOf(comparison).map(({ reason }) => reason);
}

/** A Reference is always described only, which says nothing beside a real verdict. */
function verdictsOf(comparison: Comparison) {
  const { contrasts } = compareSetOf(comparison);
  const judged = contrasts.filter(({ status }) => status !== "descriptive");
  return judged.length > 0 ? judged : contrasts;
}

const TIME = new Intl.DateTimeFormat(vscode.env.language, {
  dateStyle: "medium",
  timeStyle: "short",
});

function timeOf(epochMs: number): string {
  return TIME.format(epochMs);
}
