// What a person does with a comparison's results: look at them, adopt one, or delete them all.
import { applyResult, branchFromResult } from "../checkpoint/adopt";
import { countedAttempts, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import type { Result } from "../evidence/log";
import { changedPaths } from "../grading/scope";
import { InputError } from "../platform/errors";
import { listRefs, updateRefs } from "../platform/git/refs";
import type { Repository } from "../platform/git/repository";
import { changesBetween } from "../platform/git/trees";
import { readComparison } from "../store/comparisons";
import { lockedPlan } from "../store/locks";
import { withdrawComparison } from "../store/removal";
import { refPrefixesOf } from "../store/refs";
import { reopenCheckpoint } from "./experiment";
import type { Project } from "./project";
import { recoverAll } from "./recovery";

/** The saved result, or else the work so far of a trial that is still running. */
export async function currentResult(
  project: Project,
  comparison: Comparison,
  { result, stage, site }: Attempt,
): Promise<Omit<Result, "ref"> | undefined> {
  if (result || !stage || !site) return result;
  const workspace = await (await reopenCheckpoint(project, comparison)).reclaim(site.handle);
  if (!workspace) return undefined;
  const { commit, base, changes, withheld } = await workspace.capture({});
  return { commit, base, changes, withheld };
}

export interface TrialName {
  experimentId: string;
  laneId: string;
  trial: number;
}

/** Merges a trial's work, or the chosen files of it, into the working tree. */
export async function applyTrial(project: Project, name: TrialName, paths?: string[]) {
  const { result } = await savedResult(project, name);
  return applyResult(project.repository, result, { paths });
}

/** Makes a branch of a trial's work. The user's uncommitted work is in it only if they agree. */
export async function branchTrial(
  project: Project,
  name: TrialName,
  branch: { name: string; withUncommitted: boolean },
) {
  const { comparison, result } = await savedResult(project, name);
  const plan = await lockedPlan(project.store, comparison.lockDigest);
  return branchFromResult(project.repository, plan, result, {
    ...branch,
    message: comparison.definition.request,
  });
}

/** Removes a comparison's evidence and refs. It works on one whose log is damaged, too. */
export async function deleteComparison(project: Project, experimentId: string): Promise<void> {
  const { repository, store } = project;
  await recoverAll(project);
  await withdrawComparison(store, experimentId, async () => {
    const refs = await listRefs(repository, refPrefixesOf(experimentId));
    await updateRefs(repository, Object.fromEntries([...refs.keys()].map((ref) => [ref, null])));
  });
}

/** The attempt that counts for a trial. */
export function findTrial(comparison: Comparison, laneId: string, trial: number): Attempt {
  const laneIds = freshLanes(comparison.definition).map(({ id }) => id);
  if (!laneIds.includes(laneId)) {
    throw new InputError(
      `This comparison has no run "${laneId}". Choose one of: ${laneIds.join(", ")}.`,
    );
  }
  const attempts = countedAttempts(comparison).filter((attempt) => attempt.laneId === laneId);
  const attempt = attempts.find((each) => each.trial === trial);
  if (attempt) return attempt;
  const started = attempts.map((each) => each.trial).join(", ") || "none";
  throw new InputError(`The run ${laneId} has no trial ${trial}. Trials so far: ${started}.`);
}

async function savedResult(
  { repository, store }: Project,
  { experimentId, laneId, trial }: TrialName,
) {
  const comparison = await readComparison(store, experimentId);
  const { result } = findTrial(comparison, laneId, trial);
  if (!result)
    throw new InputError(`Trial ${trial} of ${laneId} has no saved work. Choose another trial.`);
  if (comparison.imported) await refuseUnlistedChanges(repository, result);
  return { comparison, result };
}

/** A person reviews the files that a log lists, and a bundle's log was written by someone else. */
async function refuseUnlistedChanges(repository: Repository, result: Result): Promise<void> {
  const listed = new Set(changedPaths(result.changes));
  const actual = changedPaths(await changesBetween(repository, result.base, result.commit));
  const unlisted = actual.find((path) => !listed.has(path));
  if (unlisted === undefined) return;
  throw new InputError(
    `The trial's commit changes ${unlisted}, which its evidence does not list. Ask for the bundle again.`,
  );
}
