// What the command line and the editor can export: a comparison, a suite run or one trial.
import { redactValue } from "../agent/redaction";
import { countOf } from "../evidence/phrases";
import { atifOf } from "../history/atif";
import { InputError } from "../platform/errors";
import type { Project } from "../runner/project";
import { findTrial } from "../runner/results";
import { readComparison } from "../store/comparisons";
import { comparisonsOf, listSuiteRuns, readSuiteRun, type SuiteRun } from "../suite/runs";
import { exportBundle } from "./bundle";
import { saveExport, type Subject } from "./saving";
import { scrubberFor } from "./scrub";

/** Returns warnings about what had to be left out. */
export async function exportToFile(
  project: Project,
  { path, ...subject }: Subject & { path: string },
): Promise<string[]> {
  if (subject.format !== "bundle") {
    await saveExport(path, await exportText(project, subject));
    return [];
  }
  const run = await suiteRunAt(project, subject.id);
  if (!run) return exportBundle(project, [subject.id], path);
  const present = await comparisonsOf(project.store, run);
  const ids = present.map(({ comparison }) => comparison.experimentId);
  const tasks = run.tasks.map(({ experimentId, ...task }) =>
    experimentId && ids.includes(experimentId) ? { ...task, experimentId } : task,
  );
  return exportBundle(project, ids, path, { ...run, tasks });
}

export async function exportText(project: Project, subject: Subject): Promise<string> {
  const { id, format, laneId, trial } = subject;
  const run = await suiteRunAt(project, id);
  if (run && format === "markdown") return suiteText(project, run);
  if (run) throw new InputError("ATIF holds one trial. Give the id of a task's comparison.");

  const comparison = await readComparison(project.store, id);
  const scrub = await scrubberFor(project, comparison);
  if (format === "markdown") return (await loadMarkdown()).markdownOf(comparison, scrub);
  if (laneId === undefined || trial === undefined) {
    throw new InputError(
      `ATIF holds one trial. Name its run and number, as in "${id} baseline 1".`,
    );
  }
  const atif = await atifOf(project.store, comparison, findTrial(comparison, laneId, trial));
  return `${JSON.stringify(redactValue(atif, scrub), undefined, 2)}\n`;
}

async function suiteText({ store }: Project, run: SuiteRun): Promise<string> {
  const tasks = await comparisonsOf(store, run);
  const absent = run.tasks.length - tasks.length;
  if (absent === 0) return (await loadMarkdown()).suiteMarkdownOf(run.name, tasks);
  throw new InputError(
    `${run.runId} has no verdict, since it lacks ${countOf(absent, "task")}. ` +
      "Merge its shards with `forkpoint suite merge`, or export it as a bundle.",
  );
}

/** Its libraries are large, and no other command should wait for them. */
function loadMarkdown() {
  return import("./markdown");
}

async function suiteRunAt({ store }: Project, id: string): Promise<SuiteRun | undefined> {
  return (await listSuiteRuns(store)).includes(id) ? readSuiteRun(store, id) : undefined;
}
