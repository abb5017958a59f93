// One attempt at one trial: a workspace, an agent, the saved work and its grade.
import type { Attempt } from "../evidence/comparison";
import type { FreshLane } from "../evidence/definition";
import type { Ending } from "../evidence/report";
import { messageOf } from "../platform/errors";
import { updateRefs } from "../platform/git/refs";
import { openAppender } from "../store/appender";
import type { Journal } from "../store/journal";
import { logSaver, writeReceipts } from "../store/receipts";
import { earlierAttemptRef, resultRef } from "../store/refs";
import { artifactDirectory, trajectoryPath } from "../store/store";
import { converse } from "./conversation";
import { harnessOf } from "./experiment";
import { gradeStored, recordGrade } from "./grading";
import { SetupError } from "./lab";
import { saveWork } from "./save";
import { needsOnlyGrading, type Slot } from "./schedule";
import type { Sitting } from "./sitting";

/** The agent's work is still in its folder, and nowhere else. */
class UnsavedError extends Error {
  constructor(
    readonly root: string,
    cause: unknown,
  ) {
    super(`The work could not be saved, and is still in ${root}. ${messageOf(cause)}`, { cause });
  }
}

/** Whatever goes wrong in the trial becomes its outcome. Only a log that cannot be written rejects. */
export async function runTrial(sitting: Sitting, slot: Slot): Promise<Attempt> {
  const { project, journal, lab, control } = sitting;
  const finished = slot.earlier && needsOnlyGrading(slot.earlier) ? slot.earlier : undefined;
  const attempt = finished ?? (await begin(sitting, slot));
  const { laneId, runId } = attempt;
  let failure: Ending | undefined;
  let keptAt: string | undefined;
  try {
    await sitting.checkpointGraded();
    await (finished
      ? completeGrading(sitting, finished)
      : attemptWork(sitting, slot.lane, attempt));
  } catch (error) {
    if (error instanceof UnsavedError) keptAt = error.root;
    const reason = error instanceof SetupError ? "setup-failed" : "host-error";
    const isCancelled = control.signal.aborted && !keptAt;
    failure = isCancelled
      ? { reason: "cancelled" }
      : { reason, detail: lab.redact(messageOf(error)) };
  }
  journal.append({ type: "trial-finished", laneId, runId, failure, keptAt });
  await writeReceipts(project.store, journal.comparison, runId);
  return attemptOf(journal, runId);
}

/** An earlier attempt keeps its evidence, and its work moves to a ref of its own. */
async function begin(
  { project, journal }: Sitting,
  { lane, trial, earlier }: Slot,
): Promise<Attempt> {
  const { experimentId } = journal.comparison;
  const laneId = lane.id;
  if (earlier?.result) {
    const ref = earlierAttemptRef(experimentId, laneId, trial, earlier.attempt);
    const counted = resultRef(experimentId, laneId, trial);
    await updateRefs(project.repository, { [ref]: earlier.result.commit, [counted]: null });
    journal.append({ type: "result-moved", laneId, runId: earlier.runId, ref });
    await writeReceipts(project.store, journal.comparison, earlier.runId);
  }
  const attempt = (earlier?.attempt ?? 0) + 1;
  const runId = [experimentId, laneId, trial, attempt].join(".");
  const folder = artifactDirectory(experimentId, laneId, trial, attempt);
  // Even a trial that never reaches its agent has a trajectory, if an empty one.
  openAppender(trajectoryPath(project.store, { artifactDirectory: folder })).close();
  journal.append({
    type: "trial-started",
    laneId,
    runId,
    trial,
    attempt,
    artifactDirectory: folder,
  });
  return attemptOf(journal, runId);
}

async function attemptWork(sitting: Sitting, lane: FreshLane, attempt: Attempt): Promise<void> {
  const { project, experiment, journal, lab } = sitting;
  const { laneId, runId } = attempt;
  const { overlay } = harnessOf(experiment, lane.harnessId);
  const station = await lab.lease(overlay, logSaver(project.store, attempt.artifactDirectory));
  const { root, handle, setup } = station.workspace;
  let holdsUnsavedWork = false;
  try {
    journal.append({ type: "workspace-ready", laneId, runId, root, handle, setup });
    holdsUnsavedWork = true;
    const report = await converse(sitting, lane, attempt, station);
    journal.append({ type: "agent-finished", laneId, runId, report });
    const { changes } = await saveWork(project, journal, attempt, station.workspace, lab.redact);
    holdsUnsavedWork = false;

    const { grader } = experiment;
    if (!grader || report.ending.reason !== "completed") return;
    recordGrade({ journal, grader }, attempt, await station.grade(grader, changes));
  } catch (error) {
    throw holdsUnsavedWork ? new UnsavedError(root, error) : error;
  } finally {
    if (!holdsUnsavedWork) await station.leave();
  }
}

async function completeGrading(
  { project, experiment, journal, lab }: Sitting,
  attempt: Attempt,
): Promise<void> {
  const { grader } = experiment;
  const { report, result, grades } = attempt;
  if (!grader || !result || report?.ending.reason !== "completed") return;
  if (grades[grader.summary.contractHash]) return;
  await gradeStored({ store: project.store, journal, lab, grader }, attempt, result);
}

function attemptOf({ comparison }: Journal, runId: string): Attempt {
  const attempt = comparison.attempts.find((each) => each.runId === runId);
  if (!attempt) throw new Error(`The log has no attempt ${runId}.`);
  return attempt;
}
