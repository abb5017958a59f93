// What a command acts on. A tree item or a panel names it; from the palette the user is asked.
import * as vscode from "vscode";
import { describeLane } from "../evidence/attribution";
import { roleOf } from "../evidence/comparability";
import { countedAttempts, type Attempt, type Comparison } from "../evidence/comparison";
import { InputError } from "../platform/errors";
import type { Project } from "../runner/project";
import { listComparisons, readComparison } from "../store/comparisons";
import type { Context } from "./context";
import { plainText, titleOf } from "./notices";
import { comparisonLook, trialLook } from "./results/looks";

export interface Target {
  /** The repository's root. */
  root: string;
  experimentId: string;
  laneId?: string;
  trial?: number;
  path?: string;
}

export interface PickedComparison {
  project: Project;
  comparison: Comparison;
}

export interface PickedTrial extends PickedComparison {
  attempt: Attempt;
}

/** Older comparisons are reached through the Source Control view. */
const PICKER_LENGTH = 100;

export function targetOf(project: Project, experimentId: string): Target {
  return { root: project.repository.root, experimentId };
}

export async function pickComparison(
  context: Context,
  target?: Target,
): Promise<PickedComparison | undefined> {
  if (target) {
    const project = await context.projects.at(target.root);
    return { project, comparison: await readComparison(project.store, target.experimentId) };
  }
  const recent = await recentComparisons(context);
  if (recent.length === 0) {
    throw new InputError("There is no comparison yet. Run Compare: New Comparison first.");
  }
  const items = recent.map((entry) => {
    const { icon, description, detail } = comparisonLook(entry.comparison);
    const label = titleOf(entry.comparison.definition.request);
    return { label, iconPath: icon, description, detail, entry };
  });
  const options = { placeHolder: "Which comparison?", matchOnDescription: true };
  return (await vscode.window.showQuickPick(items, options))?.entry;
}

export async function pickTrial(
  context: Context,
  target?: Target,
): Promise<PickedTrial | undefined> {
  const picked = await pickComparison(context, target);
  if (!picked) return undefined;
  const attempts = attemptsAt(picked.comparison, target);
  const attempt = await pickAttempt(picked.comparison, attempts, "Which trial?");
  return attempt && { ...picked, attempt };
}

/** The attempts that count, within the target's run and trial if it names them. */
export function attemptsAt(comparison: Comparison, target?: Target): Attempt[] {
  return countedAttempts(comparison).filter(
    ({ laneId, trial }) =>
      laneId === (target?.laneId ?? laneId) && trial === (target?.trial ?? trial),
  );
}

export async function pickAttempt(
  comparison: Comparison,
  attempts: Attempt[],
  placeHolder: string,
): Promise<Attempt | undefined> {
  if (attempts.length === 0) throw new InputError("No such trial has started. Run it first.");
  if (attempts.length === 1) return attempts[0];
  const items = attempts.map((attempt) => {
    const { icon, description } = trialLook(comparison, attempt);
    return { label: nameOfTrial(comparison, attempt), iconPath: icon, description, attempt };
  });
  const options = { placeHolder, matchOnDescription: true };
  return (await vscode.window.showQuickPick(items, options))?.attempt;
}

export function nameOfTrial({ definition }: Comparison, { laneId, trial }: Attempt): string {
  const role = roleOf(definition, laneId);
  const run = role === "Alternative" ? plainText(describeLane(definition, laneId)) : role;
  return `${run} trial ${trial}`;
}

async function recentComparisons(context: Context): Promise<PickedComparison[]> {
  const recent: PickedComparison[] = [];
  for (const project of await context.projects.all()) {
    for (const id of (await listComparisons(project.store)).slice(0, PICKER_LENGTH)) {
      try {
        recent.push({ project, comparison: await readComparison(project.store, id) });
      } catch (error) {
        context.log.warn(`The comparison ${id} cannot be read.`, error);
      }
    }
  }
  return recent;
}
