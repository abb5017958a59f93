// Judging stored results anew: by other checks, or by hand.
import * as vscode from "vscode";
import type { Grading } from "../../evidence/grade";
import { markTrial as saveMark } from "../../runner/regrade";
import type { Project } from "../../runner/project";
import { currentGrading } from "../../runner/rerun";
import { pickFolder } from "../builder/pickers";
import type { Context } from "../context";
import { runJob } from "../jobs";
import { plainText } from "../notices";
import { nameOfTrial, pickComparison, pickTrial, type Target } from "../targets";
import { openWorkbench } from "../workbench/panel";

export async function regrade(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  if (!picked) return;
  const { project, comparison } = picked;
  const { experimentId } = comparison;
  const grading = await editGrading(project, await currentGrading(project, comparison));
  if (!grading) return;
  await openWorkbench(context, project, experimentId);
  await runJob(project, "Regrading", "regrade", { experimentId, grading });
}

export async function markTrial(context: Context, target?: Target): Promise<void> {
  const picked = await pickTrial(context, target);
  if (!picked) return;
  const { project, comparison, attempt } = picked;
  const title = `Mark ${nameOfTrial(comparison, attempt)}`;
  const verdicts = [
    { label: "$(pass) Passed", passed: true },
    { label: "$(error) Failed", passed: false },
  ];
  const placeHolder = "Your judgement replaces the checks', and is labelled as manual";
  const verdict = await vscode.window.showQuickPick(verdicts, { title, placeHolder });
  if (!verdict) return;
  const prompt = "Why? The note is kept with the evidence.";
  const note = await vscode.window.showInputBox({ title, prompt, value: attempt.mark?.note });
  if (note === undefined) return;
  const mark = { passed: verdict.passed, note };
  await saveMark(project, comparison.experimentId, attempt.laneId, attempt.trial, mark);
}

/** An entry without `edit` ends the editing. */
type Step = vscode.QuickPickItem & { edit?: () => Promise<Partial<Grading>> };

/** Shows every command that would run, and lets the user change them one at a time. */
async function editGrading(project: Project, grading: Grading): Promise<Grading | undefined> {
  const step = await vscode.window.showQuickPick(stepsOf(project, grading), {
    title: "Regrade",
    placeHolder: "Change the checks, then regrade",
    ignoreFocusOut: true,
  });
  if (!step?.edit) return step && grading;
  return editGrading(project, { ...grading, ...(await step.edit()) });
}

function stepsOf({ repository }: Project, grading: Grading): Step[] {
  const { checks } = grading;
  const editCheck = (index: number) => async () => {
    const check = checks[index];
    const command = await ask("A command that exits with 0 when the work is right", check?.command);
    if (command === undefined) return {};
    return { checks: checks.toSpliced(index, 1, ...(command ? [{ ...check, command }] : [])) };
  };
  const globs = (field: "protect" | "unprotect", label: string): Step => ({
    label,
    description: plainText(grading[field]?.join("; ") ?? ""),
    edit: async () => {
      const text = await ask("Globs, with semicolons between them", grading[field]?.join("; "));
      return text === undefined ? {} : { [field]: text.split(/\s*;\s*/).filter(Boolean) };
    },
  });
  const finish = { label: "$(play) Regrade the stored results", description: "No agent runs" };
  return [
    ...(checks.length > 0 ? [finish] : []),
    ...checks.map(({ command }, index) => ({
      label: `$(beaker) ${plainText(command)}`,
      description: "Edit, or clear to remove",
      edit: editCheck(index),
    })),
    { label: "$(add) Add a check…", edit: editCheck(checks.length) },
    {
      label: "$(eye-closed) Hidden tests…",
      description: plainText(grading.hidden ?? ""),
      edit: async () => ({ hidden: (await pickFolder(repository)) ?? grading.hidden }),
    },
    globs("protect", "$(lock) Protect paths…"),
    globs("unprotect", "$(unlock) Unprotect paths…"),
  ];
}

async function ask(prompt: string, value?: string): Promise<string | undefined> {
  const options = { title: "Regrade", prompt, value, ignoreFocusOut: true };
  return (await vscode.window.showInputBox(options))?.trim();
}
