// Turns a comparison into a task of a suite.
import { dirname, join } from "node:path";
import { stateOf } from "../evidence/comparison";
import { TASK_FOLDER } from "../evidence/suite-files";
import { readBundle, under, writeBundle, type Bundle } from "../platform/bundle";
import { InputError } from "../platform/errors";
import { git } from "../platform/git/run";
import { patchBetween } from "../platform/git/trees";
import { reopenExperiment } from "../runner/experiment";
import type { Project } from "../runner/project";
import { currentGrading } from "../runner/rerun";
import { readComparison } from "../store/comparisons";
import { appendTask, nameTask, suiteAt, type Task } from "./file";

const PATCH_FILE = "start.patch";
const HIDDEN_FOLDER = "hidden";

/** The task keeps the comparison's request, checkpoint, setup and checks, and none of its variants. */
export async function saveAsTask(
  project: Project,
  experimentId: string,
  path: string,
): Promise<Task> {
  const { repository, store } = project;
  const comparison = await readComparison(store, experimentId);
  const { request, setup, copy, checkpoint, grader } = comparison.definition;
  const start = comparison.attempts.find(({ result }) => result)?.result?.base;
  if (!start || stateOf(comparison) === "running") {
    throw new InputError(`The comparison ${experimentId} has not finished. Save it once it has.`);
  }
  if (grader?.kind !== "shell-checks-v1") {
    throw new InputError("A task needs shell checks. Regrade this comparison with some first.");
  }
  const { hidden, ...grading } = await currentGrading(project, comparison);
  const { manifest } = await reopenExperiment(project, comparison);
  const suite = await suiteAt(path, { setup, copy: copy.length > 0 ? copy : undefined, grading });
  const name = nameTask(suite, request);

  // Other clones have neither uncommitted work nor hidden tests, so both go beside the suite.
  const folder = `${TASK_FOLDER}/${name.id}`;
  const isDirty = checkpoint.completeness.kind === "dirty-state-patch";
  const at = isDirty ? await git(repository, ["rev-parse", `${start}^`]) : start;
  const files: Bundle = new Map(
    hidden ? under(HIDDEN_FOLDER, await readBundle(hidden, "hidden tests")) : [],
  );
  if (isDirty) files.set(PATCH_FILE, { content: await patchBetween(repository, at, start) });
  await writeBundle(join(dirname(path), folder), files);

  const task: Task = {
    ...name,
    at,
    patch: isDirty ? `${folder}/${PATCH_FILE}` : undefined,
    leaveOut: manifest.runtime.leaveOut?.length ? manifest.runtime.leaveOut : undefined,
    expectedFiles: manifest.task.expectedFiles,
    setup: setup ?? "",
    copy,
    grading: { ...grading, hidden: hidden && `${folder}/${HIDDEN_FOLDER}` },
  };
  await appendTask(suite, task);
  return task;
}
