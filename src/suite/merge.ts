import { listOf } from "../evidence/phrases";
import { InputError } from "../platform/errors";
import { newSuiteRunId, type SuiteRun } from "./runs";

export interface ShardFile {
  path: string;
  run: SuiteRun;
}

/** The run that one machine would have recorded. Each task must come from exactly one shard. */
export function mergeShards([first, ...rest]: [ShardFile, ...ShardFile[]]): SuiteRun {
  for (const { path, run } of rest) {
    if (run.lockDigest !== first.run.lockDigest) {
      throw new InputError(
        `${first.path} and ${path} come from different locks. ` +
          "Run every shard from the same commit, with the same suite and flags.",
      );
    }
    if (run.agent !== first.run.agent) {
      throw new InputError(
        `${first.path} ran with ${first.run.agent} and ${path} with ${run.agent}. Use one agent.`,
      );
    }
  }
  const tasks = first.run.tasks.map((task, index) => {
    const holders = [first, ...rest].filter(({ run }) => run.tasks[index]?.experimentId);
    if (holders.length > 1) {
      throw new InputError(
        `The trials of the task "${task.taskId}" overlap: they are in ` +
          `${listOf(holders.map(({ path }) => path))}. Give each shard once.`,
      );
    }
    return { ...task, experimentId: holders[0]?.run.tasks[index]?.experimentId };
  });
  const missing = tasks.filter(({ experimentId }) => !experimentId).map(({ taskId }) => taskId);
  if (missing.length > 0) {
    throw new InputError(`No shard holds ${listOf(missing)}. Give the files of all shards.`);
  }
  return { ...first.run, runId: newSuiteRunId(), createdAt: Date.now(), shard: undefined, tasks };
}
