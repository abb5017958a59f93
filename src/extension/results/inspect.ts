// Commands that only show what a comparison holds.
import type { Context } from "../context";
import * as diffs from "../diffs/open";
import { attemptsAt, nameOfTrial, pickAttempt, pickComparison, pickTrial } from "../targets";
import type { Target } from "../targets";
import { openWorkbench } from "../workbench/panel";

export async function openComparison(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  if (!picked) return;
  const { laneId, trial = 1 } = target ?? {};
  const focus = laneId ? { laneId, trial } : undefined;
  await openWorkbench(context, picked.project, picked.comparison.experimentId, { focus });
}

/** One file's diff, or all of a trial's in the multi-diff editor. */
export async function openChanges(context: Context, target?: Target): Promise<void> {
  const trial = await pickTrial(context, target);
  if (!trial) return;
  await (target?.path ? diffs.openFileDiff(trial, target.path) : diffs.openChanges(trial));
}

/** Takes two trials that are selected in the tree, and asks for whichever is missing. */
export async function compareTrials(
  context: Context,
  target?: Target,
  selection: Target[] = [],
): Promise<void> {
  const [first = target, second] = selection.length === 2 ? selection : [];
  const left = await pickTrial(context, first);
  if (!left) return;
  const { comparison, attempt } = left;
  const others = attemptsAt(comparison).filter((other) => other !== attempt);
  const question = `Compare ${nameOfTrial(comparison, attempt)} with which trial?`;
  const right = second
    ? await pickTrial(context, second)
    : await pickAttempt(comparison, others, question).then(
        (other) => other && { ...left, attempt: other },
      );
  if (right) await diffs.compareTrials(left, right);
}
