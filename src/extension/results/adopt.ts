// The only commands that change the user's repository: apply, branch and delete.
import { join } from "node:path";
import * as vscode from "vscode";
import { countOf } from "../../evidence/phrases";
import { InputError } from "../../platform/errors";
import { branchTrial, deleteComparison as remove } from "../../runner/results";
import { readComparison } from "../../store/comparisons";
import { startJob } from "../../worker/client";
import type { Context } from "../context";
import { offer, plainText, titleOf } from "../notices";
import { nameOfTrial, pickComparison, pickTrial, targetOf } from "../targets";
import type { PickedTrial, Target } from "../targets";

/** The whole trial, or the files of it that are selected in the tree. */
export async function applyResult(context: Context, target?: Target, selection: Target[] = []) {
  const trial = await pickTrial(context, target);
  if (trial)
    await apply(context, trial, target?.path ? selectedPaths(target, selection) : undefined);
}

export async function applyFiles(context: Context, target?: Target): Promise<void> {
  const trial = await pickTrial(context, target);
  if (!trial) return;
  const items = changesOf(trial).map(({ path, status }) => ({
    label: plainText(path),
    description: status,
    path,
  }));
  const options = { canPickMany: true, placeHolder: "Which files should be applied?" } as const;
  const paths = (await vscode.window.showQuickPick(items, options))?.map(({ path }) => path);
  if (paths?.length) await apply(context, trial, paths);
}

export async function createBranch(context: Context, target?: Target): Promise<void> {
  const trial = await pickTrial(context, target);
  if (!trial) return;
  const { project, comparison, attempt } = trial;
  const words = comparison.definition.request.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const name = await vscode.window.showInputBox({
    title: `Create Branch from ${nameOfTrial(comparison, attempt)}`,
    prompt: "The new branch's name. You stay on the branch that you are on.",
    value: words.slice(0, 5).join("-"),
    validateInput: (text) => (text.trim() ? undefined : "Enter a name."),
  });
  const withUncommitted = name ? await askForUncommitted(trial) : undefined;
  if (!name || withUncommitted === undefined) return;
  await branchTrial(project, nameOf(trial), { name: name.trim(), withUncommitted });
  context.inBackground(offer("information", `Created the branch ${name.trim()}.`, {}));
}

/** Works from the id alone, so that a comparison whose log is damaged can be deleted too. */
export async function deleteComparison(context: Context, named?: Target): Promise<void> {
  const picked = named ? undefined : await pickComparison(context);
  const target = picked ? targetOf(picked.project, picked.comparison.experimentId) : named;
  if (!target) return;
  const { root, experimentId } = target;
  const project = await context.projects.at(root);
  const title = await readComparison(project.store, experimentId).then(
    ({ definition }) => titleOf(definition.request),
    () => experimentId,
  );
  const detail =
    "Its evidence and the refs that hold its trials' work are removed for good. " +
    "Branches that you made from it stay.";
  const question = `Delete the comparison “${title}”?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Delete")))
    return;
  await remove(project, experimentId);
  context.comparisonsChanged.fire();
}

async function apply(context: Context, trial: PickedTrial, paths?: string[]): Promise<void> {
  const { project, comparison, attempt } = trial;
  const uriOf = (path: string) => vscode.Uri.file(join(project.repository.root, path));
  const changes = changesOf(trial).filter(({ path }) => paths?.includes(path) ?? true);
  const touched = changes.flatMap(({ path, from }) => [path, from ?? path]).map(uriOf);
  if (!(await saveEditors(touched))) return;

  const { applied, conflicts } = await startJob(project.repository.root, "apply", {
    ...nameOf(trial),
    paths,
  }).done;
  const source = nameOfTrial(comparison, attempt);
  const [conflict] = conflicts;
  if (conflict === undefined) {
    const message = applied.length
      ? `Applied ${countOf(applied.length, "file")} from ${source}.`
      : `The working tree already has the work of ${source}.`;
    context.inBackground(offer("information", message, {}));
    return;
  }
  const message = `${source} conflicts with your own changes in ${conflicts.join(", ")}.`;
  const resolve = () => vscode.commands.executeCommand("git.openMergeEditor", uriOf(conflict));
  context.inBackground(offer("warning", message, { "Resolve in Merge Editor": resolve }));
}

/** The merge sees only the disk, so unsaved edits to the same files have to get there first. */
async function saveEditors(files: vscode.Uri[]): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && files.some((file) => file.toString() === uri.toString()),
  );
  if (unsaved.length === 0) return true;
  const detail = unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join("\n");
  const question = "Save your edits, so that they are merged with the trial's?";
  const options = { modal: true, detail };
  if (!(await vscode.window.showWarningMessage(question, options, "Save and Apply"))) return false;
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}

/** Undefined if the user backs out. */
async function askForUncommitted({ comparison }: PickedTrial): Promise<boolean | undefined> {
  const { completeness } = comparison.definition.checkpoint;
  if (completeness.kind !== "dirty-state-patch") return false;
  const detail = plainText(completeness.changedPaths.slice(0, 10).join(", "));
  const items = [
    { label: "Only the trial's work", include: false },
    { label: "Also my uncommitted work", detail, include: true },
  ];
  const files = countOf(completeness.changedPaths.length, "uncommitted file");
  const placeHolder = `The trial started from ${files} of yours. What should the branch hold?`;
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.include;
}

/** A selection can span trials, and only the clicked file's own counts. */
function selectedPaths(file: Target, selection: Target[]): string[] {
  const trialOf = ({ experimentId, laneId, trial }: Target) => [experimentId, laneId, trial].join();
  const files = [file, ...selection].filter((other) => trialOf(other) === trialOf(file));
  return [...new Set(files.flatMap(({ path }) => path ?? []))];
}

function changesOf({ comparison, attempt }: PickedTrial) {
  if (attempt.result?.changes.length) return attempt.result.changes;
  const why = attempt.stage ? "is still running" : "changed nothing";
  throw new InputError(`${nameOfTrial(comparison, attempt)} ${why}. Choose another trial.`);
}

function nameOf({ comparison: { experimentId }, attempt: { laneId, trial } }: PickedTrial) {
  return { experimentId, laneId, trial };
}
