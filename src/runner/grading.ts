// Grades the checkpoint and stored results of a comparison, and records each grade.
import type { Attempt } from "../evidence/comparison";
import type { Grade } from "../evidence/grade";
import type { Result } from "../evidence/log";
import type { Grader } from "../grading/grader";
import type { Journal } from "../store/journal";
import { logSaver } from "../store/receipts";
import type { Store } from "../store/store";
import { gradeUntouched, refuseUnrunnable } from "./checks";
import { atStation, NO_OVERLAY, type Lab } from "./lab";

export interface Examiner {
  store: Store;
  journal: Journal;
  lab: Lab;
  grader: Grader;
}

/** A result holds no installed packages, so a change to one of these needs the setup again. */
const NAMES_DEPENDENCIES =
  /(^|\/)(package\.json|[^/]*[.-]lock(\.\w+)?|requirements[^/]*\.txt|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile)$/;

/** Refuses checks that cannot run, which a later start may then try again. */
export async function gradeCheckpoint({ store, journal, lab, grader }: Examiner): Promise<void> {
  const saveLog = logSaver(
    store,
    `experiments/${journal.comparison.experimentId}/_checkpoint`,
    suffixOf(grader),
  );
  const grade = await gradeUntouched(lab, grader, saveLog);
  refuseUnrunnable(grade);
  journal.append({ type: "checkpoint-graded", contractHash: grader.summary.contractHash, grade });
}

/** Rebuilds an attempt's work from its result, with no agent, and grades that. */
export async function gradeStored(
  examiner: Examiner,
  attempt: Attempt,
  result: Result,
): Promise<void> {
  const { store, lab, grader } = examiner;
  const saveLog = logSaver(store, attempt.artifactDirectory, suffixOf(grader));
  const grade = await atStation(lab.lease(NO_OVERLAY, saveLog), async (station) => {
    await station.workspace.apply(result);
    if (result.changes.some(({ path }) => NAMES_DEPENDENCIES.test(path))) await station.setUp();
    return station.grade(grader, result.changes);
  });
  recordGrade(examiner, attempt, grade);
}

export function recordGrade(
  { journal, grader }: Pick<Examiner, "journal" | "grader">,
  { laneId, runId }: Attempt,
  grade: Grade,
): void {
  journal.append({
    type: "graded",
    laneId,
    runId,
    contractHash: grader.summary.contractHash,
    grade,
  });
}

function suffixOf({ summary }: Grader): string {
  return `.${summary.contractHash.slice(-8)}`;
}
