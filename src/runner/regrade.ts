// Judges stored results again, by new checks or by a person. No agent runs.
import { countedAttempts, type Attempt, type Comparison } from "../evidence/comparison";
import type { Grading, Mark } from "../evidence/grade";
import { END_WORDS, endingOf, isUnjudged } from "../evidence/outcome";
import { graderFor } from "../grading/load";
import { InputError } from "../platform/errors";
import { writeLock } from "../store/locks";
import { writeReceipts } from "../store/receipts";
import type { Control } from "./control";
import { inCustody } from "./custody";
import { reopenExperiment } from "./experiment";
import { gradeCheckpoint, gradeStored } from "./grading";
import { openLab } from "./lab";
import type { Project } from "./project";
import { findTrial } from "./results";

/**
 * Without `grading`, the comparison's own checks run again. New checks take over only once every
 * result has a grade under them, so a cancelled regrade changes no verdict.
 */
export function regradeComparison(
  project: Project,
  experimentId: string,
  grading: Grading | undefined,
  { signal, onProgress }: Control,
): Promise<Comparison> {
  const { store, repository } = project;
  return inCustody(project, experimentId, async ({ journal, openScratch }) => {
    const experiment = await reopenExperiment(project, journal.comparison);
    const { expectedFiles } = experiment.manifest.task;
    const grader = grading
      ? await graderFor(grading, { root: repository.root, expectedFiles })
      : experiment.grader;
    if (!grader)
      throw new InputError("There is no check to grade with. Add one, such as `npm test`.");

    const attempts = countedAttempts(journal.comparison).filter(isGradable);
    const lab = await openLab(project, experiment, { scratch: await openScratch(), signal });
    const examiner = { store, journal, lab, grader };
    onProgress("Running the checks on the untouched checkpoint");
    await gradeCheckpoint(examiner);
    for (const [index, attempt] of attempts.entries()) {
      onProgress(
        `Grading ${attempt.laneId}, trial ${attempt.trial} (${index + 1} of ${attempts.length})`,
      );
      await gradeStored(examiner, attempt, attempt.result);
    }

    if (grader.summary.contractHash !== journal.comparison.definition.grader?.contractHash) {
      journal.append({
        type: "regraded",
        grader: grader.summary,
        digest: await writeLock(store, grader.files),
      });
    }
    for (const { laneId, runId, failure } of attempts) {
      // Whatever kept this attempt from its first grade no longer matters.
      if (failure) journal.append({ type: "trial-finished", laneId, runId });
      await writeReceipts(store, journal.comparison, runId);
    }
    return journal.comparison;
  });
}

/** Records a person's pass or fail, which then stands in place of the checks. */
export function markTrial(
  project: Project,
  experimentId: string,
  laneId: string,
  trial: number,
  mark: Mark,
): Promise<Comparison> {
  return inCustody(project, experimentId, async ({ journal }) => {
    const attempt = findTrial(journal.comparison, laneId, trial);
    const ending = endingOf(attempt);
    if (isUnjudged(ending)) {
      throw new InputError(
        `Trial ${trial} of ${laneId} did not finish (${END_WORDS[ending.reason]}), so there is ` +
          "nothing to judge. Resume the comparison to run it again.",
      );
    }
    journal.append({ type: "marked", laneId, runId: attempt.runId, mark });
    await writeReceipts(project.store, journal.comparison, attempt.runId);
    return journal.comparison;
  });
}

function isGradable(attempt: Attempt): attempt is Attempt & Required<Pick<Attempt, "result">> {
  return attempt.result !== undefined && attempt.report?.ending.reason === "completed";
}
