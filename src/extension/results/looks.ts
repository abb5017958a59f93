// How a comparison and its trials read in the tree, in pickers and in notifications.
import * as vscode from "vscode";
import { treatmentOf } from "../../evidence/attribution";
import { compareSetOf, STATUS_WORDS } from "../../evidence/compare-set";
import { stateOf, type Attempt, type Comparison } from "../../evidence/comparison";
import { outcomeOf } from "../../evidence/outcome";
import { countOf } from "../../evidence/phrases";
import { OUTCOME_LOOKS, progressOf, STATUS_LOOKS, trialWords } from "../../protocol/looks";
import type { Look, Tone } from "../../protocol/looks";

interface Shown {
  icon: vscode.ThemeIcon;
  description: string;
}

const COLORS: Partial<Record<Tone, string>> = {
  good: "testing.iconPassed",
  bad: "errorForeground",
  warning: "list.warningForeground",
};

const UNFINISHED = {
  locked: { icon: "lock", words: "Not started" },
  running: { icon: "loading~spin", words: "Running" },
  cancelled: { icon: "debug-pause", words: "Cancelled" },
  interrupted: { icon: "debug-pause", words: "Interrupted" },
  stopped: { icon: "debug-pause", words: "Stopped" },
};

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function comparisonLook(comparison: Comparison): Shown & { detail: string } {
  const { definition, createdAt } = comparison;
  const laneIds = definition.lanes.map(({ id }) => id);
  const detail = `${treatmentOf(definition, laneIds)} · ${TIME.format(createdAt)}`;
  const state = stateOf(comparison);
  if (state !== "finished") {
    const look = UNFINISHED[state];
    return { icon: iconOf(look), description: `${look.words}, ${progressOf(comparison)}`, detail };
  }
  const statuses = [...new Set(verdictsOf(comparison).map(({ status }) => status))];
  const [first, second] = statuses;
  return {
    icon: iconOf(first && !second ? STATUS_LOOKS[first] : { icon: "checklist" }),
    description: statuses.map((status) => STATUS_WORDS[status]).join(", "),
    detail,
  };
}

export function trialLook(comparison: Comparison, attempt: Attempt): Shown {
  const outcome = outcomeOf(comparison, attempt);
  const files = attempt.result ? ` · ${countOf(attempt.result.changes.length, "file")}` : "";
  return {
    icon: iconOf(outcome ? OUTCOME_LOOKS[outcome.classification] : UNFINISHED.running),
    description: trialWords(comparison, attempt) + files,
  };
}

export function sentencesOf(comparison: Comparison): string[] {
  return verdictsOf(comparison).map(({ reason }) => reason);
}

/** A Reference is only ever described, which says nothing beside a real verdict. */
function verdictsOf(comparison: Comparison) {
  const { contrasts } = compareSetOf(comparison);
  const judged = contrasts.filter(({ status }) => status !== "descriptive");
  return judged.length > 0 ? judged : contrasts;
}

function iconOf({ icon, tone }: Look): vscode.ThemeIcon {
  const color = tone && COLORS[tone];
  return new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
}
