// Opens VS Code's own diff editors on trials' work, finished or in progress.
import { posix } from "node:path";
import * as vscode from "vscode";
import type { FileChange } from "../../evidence/checkpoint";
import type { Result } from "../../evidence/log";
import { InputError } from "../../platform/errors";
import { changesBetween } from "../../platform/git/trees";
import { currentResult } from "../../runner/results";
import { editsOf, type EventLine } from "../../store/event-lines";
import { plainText } from "../notices";
import { nameOfTrial, type PickedTrial } from "../targets";
import { outlineAt } from "./events";
import { uriOf } from "./provider";

/** Without a placement, an editor opens in the active group. */
export type Placement = vscode.TextDocumentShowOptions;

/** A Workbench gives the name, since its reader can change which run has which role. */
export type NamedTrial = PickedTrial & { name?: string };

/** One side is absent for an added or deleted file. */
interface FileDiff {
  path: string;
  before?: vscode.Uri;
  after?: vscode.Uri;
}

/** One file of a trial against the checkpoint. */
export function openFileDiff(trial: NamedTrial, path: string, placement?: Placement) {
  return openAgainstCheckpoint(trial, path, placement);
}

/** All that a trial changed, in the multi-diff editor. */
export function openChanges(trial: NamedTrial, placement?: Placement) {
  return openAgainstCheckpoint(trial, undefined, placement);
}

/** What one trial left against what another left: in one file, or in all that differ. */
export async function compareTrials(
  left: NamedTrial,
  right: NamedTrial,
  path?: string,
  placement?: Placement,
): Promise<void> {
  const [before, after] = await Promise.all([workOf(left), workOf(right)]);
  const { repository } = left.project;
  const changes = await changesBetween(repository, before.commit, after.commit);
  const diffs = diffsOf(repository.root, [before.commit, after.commit], changes, path);
  if (diffs.length === 0) {
    tell(`${nameOf(left)} and ${nameOf(right)} left ${path ?? "every file"} the same.`);
  } else {
    await show(diffs, path !== undefined, `${nameOf(left)} ↔ ${nameOf(right)}`, placement);
  }
}

/**
 * The edit that a call recorded, which may be a snippet of each file. For a call that recorded no
 * text, such as a deletion, a trial's change to the whole file is the next best thing.
 */
export async function openEdits(
  line: EventLine,
  { name, trial }: { name: string; trial?: NamedTrial },
  placement?: Placement,
): Promise<void> {
  const event = (await outlineAt(line))?.event;
  const diffs = editsOf(event).map(({ path, oldText }, index) => {
    const side = (side: "oldText" | "newText") => uriOf(path, { type: "edit", line, index, side });
    const before = oldText === undefined ? undefined : side("oldText");
    return { path, before, after: side("newText") };
  });
  const file = event && "resource" in event ? event.resource : undefined;
  if (diffs.length > 0) await show(diffs, diffs.length === 1, `an edit by ${name}`, placement);
  else if (trial && file) await openFileDiff(trial, file, placement);
  else tell("This call did not record the text of its edit.");
}

async function openAgainstCheckpoint(trial: NamedTrial, path?: string, placement?: Placement) {
  const { base, commit, changes } = await workOf(trial);
  const diffs = diffsOf(trial.project.repository.root, [base, commit], changes, path);
  const soFar = trial.attempt.result ? "" : " so far";
  if (diffs.length === 0) {
    tell(`${nameOf(trial)} has saved no change${path ? ` to ${path}` : ""}${soFar}.`);
  } else {
    await show(diffs, path !== undefined, `Checkpoint ↔ ${nameOf(trial)}${soFar}`, placement);
  }
}

async function workOf(trial: NamedTrial): Promise<Omit<Result, "ref">> {
  const work = await currentResult(trial.project, trial.comparison, trial.attempt);
  if (work) return work;
  const cause = trial.attempt.stage ? "has not started its work yet" : "saved no work";
  throw new InputError(`${nameOf(trial)} ${cause}, so there is nothing to show.`);
}

/** The diff of one file among `changes`, or else of them all. */
function diffsOf(
  root: string,
  commits: [before: string, after: string],
  changes: FileChange[],
  file?: string,
): FileDiff[] {
  const chosen = changes.filter(({ path, from }) => !file || [path, from].includes(file));
  return chosen.map(({ path, from = path, status, insertions }) => {
    // The multi-diff editor would leave a binary file out without a word.
    const described = !file && insertions === undefined ? true : undefined;
    const fileAt = (commit: string, name: string) =>
      uriOf(name, { type: "commit", root, commit, described });
    return {
      path,
      before: status === "added" ? undefined : fileAt(commits[0], from),
      after: status === "deleted" ? undefined : fileAt(commits[1], path),
    };
  });
}

async function show(diffs: FileDiff[], alone: boolean, title: string, placement?: Placement) {
  const [first] = diffs;
  if (alone && first) {
    const nothing = uriOf(first.path, { type: "nothing" });
    const { before = nothing, after = nothing } = first;
    const name = `${posix.basename(first.path)} (${title})`;
    await vscode.commands.executeCommand("vscode.diff", before, after, name, placement);
    return;
  }
  await focusColumn(placement?.viewColumn);
  const entries = diffs.map(({ before, after }) => [after ?? before, before, after]);
  await vscode.commands.executeCommand("vscode.changes", title, entries);
}

const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

/** The multi-diff editor takes no column. Focusing a group that is not there yet creates it. */
async function focusColumn(column?: vscode.ViewColumn): Promise<void> {
  const ordinal = column && ORDINALS[column - 1];
  if (ordinal) await vscode.commands.executeCommand(`workbench.action.focus${ordinal}EditorGroup`);
}

function nameOf({ comparison, attempt, name }: NamedTrial): string {
  return name ?? nameOfTrial(comparison, attempt);
}

function tell(text: string): void {
  void vscode.window.showInformationMessage(plainText(text));
}
