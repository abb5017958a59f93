// Where a suite run stands: the one view of it that the terminal and the editor both show.
import { countedAttempts, stateOf, type Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import { endingOf, isUnjudged } from "../evidence/outcome";
import type { SuiteStanding, TaskStanding } from "../evidence/suite-standing";
import { suiteVerdictOf, type SuiteTask } from "../evidence/suite-verdict";
import { pendingSlots } from "../runner/schedule";
import { comparisonReader } from "../store/comparisons";
import type { Store } from "../store/store";
import { comparisonsOf, type SuiteRun } from "./runs";

export function standingOf(run: SuiteRun, present: SuiteTask[]): SuiteStanding {
  const { runId, name, lockDigest, shard } = run;
  const verdict = present.length > 0 ? suiteVerdictOf(present) : undefined;
  const absentTasks = run.tasks.length - present.length;
  const tasks = (verdict?.grid ?? []).flatMap((row): TaskStanding[] => {
    const comparison = present.find(({ taskId }) => taskId === row.taskId)?.comparison;
    const title = run.tasks.find(({ taskId }) => taskId === row.taskId)?.title ?? row.taskId;
    return comparison ? [{ ...row, title, ...progressOf(comparison) }] : [];
  });
  const warnings = [run, ...present.map(({ comparison }) => comparison)].flatMap(
    (part) => part.warnings ?? [],
  );
  return {
    schemaVersion: "forkpoint-suite-result.v1",
    runId,
    name,
    lockDigest,
    shard,
    absentTasks,
    lanes: verdict?.lanes ?? [],
    // A verdict on some of the tasks would be one more chance for a wrong one.
    contrasts: verdict && absentTasks === 0 ? verdict.contrasts : [],
    tasks,
    warnings: [...new Set(warnings)],
  };
}

/** Each call reads only what was appended since the last, and gives nothing if that is nothing. */
export function standingReader(store: Store, run: SuiteRun) {
  const readers = new Map<string, () => Promise<Comparison>>();
  const read = (id: string) => {
    const reader = readers.get(id) ?? comparisonReader(store, id);
    readers.set(id, reader);
    return reader();
  };
  let last: SuiteTask[] | undefined;
  return async (): Promise<SuiteStanding | undefined> => {
    const tasks = await comparisonsOf(store, run, read);
    const isSame =
      tasks.length === last?.length &&
      last.every(({ comparison }, index) => comparison === tasks[index]?.comparison);
    last = tasks;
    return isSame ? undefined : standingOf(run, tasks);
  };
}

function progressOf(comparison: Comparison) {
  const attempts = countedAttempts(comparison);
  const finished = attempts.filter(({ stage }) => !stage);
  const plannedTrials = freshLanes(comparison.definition).reduce(
    (sum, lane) => sum + lane.trials,
    0,
  );
  const running = attempts.length - finished.length;
  const judgedTrials = plannedTrials - pendingSlots(comparison).length - running;
  return {
    state: stateOf(comparison),
    plannedTrials,
    judgedTrials,
    isComplete: judgedTrials === plannedTrials,
    isImported: comparison.imported ?? false,
    isAsking: attempts.some(({ permissions }) => permissions.some(({ decision }) => !decision)),
    problem: comparison.stop?.detail ?? finished.map(endingOf).find(isUnjudged)?.detail,
  };
}
