// Runs the checks on the untouched checkpoint, before any agent run is spent.
import { randomUUID } from "node:crypto";
import type { Draft } from "../evidence/draft";
import type { Grade } from "../evidence/grade";
import type { Grader, Subject } from "../grading/grader";
import { InputError } from "../platform/errors";
import { claim } from "../store/owners";
import type { Control } from "./control";
import { experimentOf, type DraftOptions } from "./draft";
import { atStation, NO_OVERLAY, openLab, type Lab } from "./lab";
import type { Project } from "./project";
import { createScratch, sweepScratch } from "./scratch";

/** What a draft's setup and checks make of its checkpoint. No comparison is stored. */
export async function tryChecks(
  project: Project,
  draft: Draft,
  { signal }: Pick<Control, "signal">,
  options: DraftOptions = {},
): Promise<Grade> {
  const experiment = await experimentOf(project, draft, options);
  if (!experiment.grader)
    throw new InputError("There is no check to try. Add one, such as `npm test`.");
  const held = await claim(project.store, `checks-${randomUUID()}`);
  let scratch: string | undefined;
  try {
    scratch = await createScratch(project, held);
    const lab = await openLab(project, experiment, { scratch, signal });
    const grade = await gradeUntouched(lab, experiment.grader, () => Promise.resolve(""));
    return { ...grade, checks: grade.checks.map((check) => ({ ...check, log: undefined })) };
  } finally {
    if (scratch) await sweepScratch(scratch, []);
    await held.release();
  }
}

export function gradeUntouched(
  lab: Lab,
  grader: Grader,
  saveLog: Subject["saveLog"],
): Promise<Grade> {
  return atStation(lab.lease(NO_OVERLAY, saveLog), (station) => station.grade(grader));
}

/** A required check that cannot start would fail every trial, whatever the agent did. */
export function refuseUnrunnable({ checks }: Grade): void {
  const broken = checks.find(({ hard, unrunnable }) => hard && unrunnable);
  if (!broken) return;
  throw new InputError(
    `The check \`${broken.command ?? broken.id}\` cannot run at the checkpoint: ${broken.detail}\n` +
      "Correct it, or add a setup command that installs what it needs. If the agent is meant to " +
      "create it, test for it first, as in `test -f check.sh && sh check.sh`.",
  );
}
