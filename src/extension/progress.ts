// Keeps the user told of a running comparison while they look elsewhere.
import * as vscode from "vscode";
import { stateOf, type Comparison } from "../evidence/comparison";
import { passesUntouched } from "../evidence/outcome";
import { progressOf } from "../protocol/looks";
import type { Project } from "../runner/project";
import { followComparison } from "../store/comparisons";
import type { Context } from "./context";
import { offer, titleOf } from "./notices";
import { sentencesOf } from "./results/looks";
import { nameOfTrial, targetOf, type Target } from "./targets";
import { isWorkbenchVisible } from "./workbench/panel";

const REMINDER_MS = 1000;

/** A status bar item, and a notification when a trial waits for an answer behind a hidden tab. */
export function showProgress(context: Context, project: Project, id: string): vscode.Disposable {
  const target = targetOf(project, id);
  const item = vscode.window.createStatusBarItem(`run.${id}`, vscode.StatusBarAlignment.Left);
  item.name = "Forkpoint Comparison";
  item.command = { command: "forkpoint.openComparison", title: "Open", arguments: [target] };

  let waiting: string | undefined;
  let wasGradedBefore: boolean | undefined;
  const following = followComparison(project.store, id, (comparison) => {
    waiting = waitingSentence(comparison);
    const progress = progressOf(comparison);
    item.text = waiting ? "$(shield) Permission needed" : `$(loading~spin) Comparing: ${progress}`;
    item.backgroundColor = waiting
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    item.tooltip = titleOf(comparison.definition.request);
    item.show();
    wasGradedBefore ??= Object.keys(comparison.checkpointGrades).length > 0;
    if (wasGradedBefore || !passesUntouched(comparison)) return;
    wasGradedBefore = true;
    context.inBackground(offerFailingCheck(context, target));
  });

  // A request that the policy answers is pending for a moment too, so one must last a whole tick.
  let previous: string | undefined;
  let reminded = false;
  const timer = setInterval(() => {
    if (!waiting) reminded = false;
    else if (waiting === previous && !reminded && !isWorkbenchVisible(id)) {
      reminded = true;
      context.inBackground(offer("warning", waiting, { Answer: action("openComparison", target) }));
    }
    previous = waiting;
  }, REMINDER_MS);

  return vscode.Disposable.from(item, following, { dispose: () => clearInterval(timer) });
}

/** Gives the verdict of a finished comparison, and offers to resume any other. */
export function announceEnd(context: Context, project: Project, comparison: Comparison): void {
  const target = targetOf(project, comparison.experimentId);
  const title = `“${titleOf(comparison.definition.request)}”`;
  const Open = action("openComparison", target);
  const state = stateOf(comparison);
  if (state === "finished") {
    const message = [`${title} finished.`, ...sentencesOf(comparison)].join(" ");
    context.inBackground(offer("information", message, { Open }));
    return;
  }
  const ended = state === "locked" ? "cancelled" : state;
  const detail = comparison.stop?.detail ?? "Finished trials are kept.";
  const message = `${title} was ${ended} after ${progressOf(comparison)}. ${detail}`;
  const level = ended === "cancelled" ? "information" : "warning";
  context.inBackground(offer(level, message, { Resume: action("resume", target), Open }));
}

function offerFailingCheck({ runs }: Context, target: Target): Promise<void> {
  const message = "The checks pass before any work is done, so they show only that nothing broke.";
  return offer("warning", message, {
    "Cancel and Add a Check That Fails First": () => {
      runs.cancel(target.experimentId);
      return action("runAgain", target)();
    },
  });
}

function waitingSentence(comparison: Comparison): string | undefined {
  for (const attempt of comparison.attempts) {
    const pending = attempt.permissions.find(({ decision }) => !decision);
    if (!pending) continue;
    const trial = nameOfTrial(comparison, attempt);
    return `${trial} is waiting for your permission: ${titleOf(pending.request.title)}`;
  }
  return undefined;
}

function action(command: string, target: Target): () => Thenable<unknown> {
  return () => vscode.commands.executeCommand(`forkpoint.${command}`, target);
}
