// Turns a comparison into a task of a suite.
import { dirname, join } from "node:path";
import { gitPlanOf, parsePlan } from "../checkpoint/open";
import { TASK_FOLDER } from "../evidence/suite-files";
import { readBundle, textFile, under, writeBundle, type Bundle } from "../platform/bundle";
import { InputError } from "../platform/errors";
import { patchBetween } from "../platform/git/trees";
import { reopenExperiment } from "../runner/experiment";
import type { Project } from "../runner/project";
import { currentGrading } from "../runner/rerun";
import { readComparison } from "../store/comparisons";
import { lockedPlan } from "../store/locks";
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
  const { request, setup, copy, grader } = comparison.definition;
  if (grader?.kind !== "shell-checks-v1") {
    throw new InputError("A task needs shell checks. Regrade this comparison with some first.");
  }
  const { hidden, ...grading } = await currentGrading(project, comparison);
  const { manifest } = await reopenExperiment(project, comparison);
  const suite = await suiteAt(path, { setup, copy: copy.length > 0 ? copy : undefined, grading });
  const name = nameTask(suite, request);

  // Other clones have neither uncommitted work nor hidden tests, so both go beside the suite.
  const folder = `${TASK_FOLDER}/${name.id}`;
  const { commit: at, dirty } = gitPlanOf(
    parsePlan(await lockedPlan(store, comparison.lockDigest)),
  );
  const files: Bundle = new Map(
    hidden ? under(HIDDEN_FOLDER, await readBundle(hidden, "hidden tests")) : [],
  );
  if (dirty) files.set(PATCH_FILE, { content: await patchBetween(repository, at, dirty.working) });
  // Git must not change a patch's line ends when it checks the suite out.
  if (files.size > 0) files.set(".gitattributes", textFile("* -text\n"));
  await writeBundle(join(dirname(path), folder), files);

  const task: Task = {
    ...name,
    at,
    patch: dirty && `${folder}/${PATCH_FILE}`,
    leaveOut: manifest.runtime.leaveOut?.length ? manifest.runtime.leaveOut : undefined,
    expectedFiles: manifest.task.expectedFiles,
    setup: setup ?? "",
    copy,
    grading: { ...grading, hidden: hidden && `${folder}/${HIDDEN_FOLDER}` },
  };
  await appendTask(suite, task);
  return task;
}
