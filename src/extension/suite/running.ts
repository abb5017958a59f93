// The suite runs that this window is running. Each has one worker process for all of its tasks.
import * as vscode from "vscode";
import { STATUS_WORDS } from "../../evidence/compare-set";
import { countOf } from "../../evidence/phrases";
import { InputError } from "../../platform/errors";
import type { Project } from "../../runner/project";
import { pendingSlots } from "../../runner/schedule";
import type { SuiteRunOptions } from "../../suite/run";
import { comparisonsOf, type SuiteRun } from "../../suite/runs";
import { startJob } from "../../worker/client";
import type { Context } from "../context";
import { offer, plainText } from "../notices";
import { readJobs, readPrices, requireLaunch } from "../settings";

/** The open tabs, by run id. */
export const suiteTabs = new Map<string, vscode.WebviewPanel>();

/** Shows what a run will spend and every command that it will run. */
export async function confirmSuite({ store }: Project, run: SuiteRun): Promise<boolean> {
  const comparisons = (await comparisonsOf(store, run)).map(({ comparison }) => comparison);
  const trials = comparisons.flatMap(pendingSlots).length;
  const commands = comparisons.flatMap(({ definition: { setup, grader } }) => [
    ...(setup ? [`Setup: ${setup}`] : []),
    ...(grader?.commands ?? []).map((command) => `Check: ${command}`),
  ]);
  if (trials === 0) throw new InputError(`Every trial of ${run.name} has run. Start a new run.`);
  const question = `Spend ${countOf(trials, "agent run")} on ${countOf(comparisons.length, "task")}?`;
  const detail = [...new Set(commands), ...(run.warnings ?? [])].join("\n");
  return (
    (await vscode.window.showInformationMessage(question, { modal: true, detail }, "Run")) === "Run"
  );
}

export async function resumeSuite(
  context: Context,
  project: Project,
  run: SuiteRun,
): Promise<void> {
  const launch = await requireLaunch();
  if (launch && (await confirmSuite(project, run))) startSuite(context, project, run, { launch });
}

/** Returns without waiting for the run's end. */
export function startSuite(
  context: Context,
  project: Project,
  run: SuiteRun,
  agent: Pick<SuiteRunOptions, "launch" | "offer">,
): void {
  if (isRunningHere(context, run)) return;
  const input = { ...agent, runId: run.runId, prices: readPrices(), jobs: readJobs() };
  const job = startJob(project.repository.root, "runSuite", input, (text) =>
    context.log.info(`${run.runId}: ${text}`),
  );
  const attached = context.runs.attach(idsOf(run), job);
  const progress = {
    location: vscode.ProgressLocation.Window,
    title: plainText(`Running ${run.name}`),
  };
  const ended = job.done.finally(() => void attached.dispose());
  context.inBackground(
    vscode.window
      .withProgress(progress, () => ended)
      .then(() => announceEnd(context, project, run)),
  );
}

export function isRunningHere({ runs }: Context, run: SuiteRun): boolean {
  return idsOf(run).some((id) => runs.isRunning(id));
}

export function cancelSuite({ runs }: Context, run: SuiteRun): void {
  const [anyTask] = idsOf(run);
  if (anyTask) runs.cancel(anyTask);
}

async function announceEnd(context: Context, project: Project, run: SuiteRun): Promise<void> {
  if (suiteTabs.get(run.runId)?.visible) return;
  const standing = await startJob(project.repository.root, "suiteStanding", run).done;
  const { tasks = [], contrasts = [] } = standing ?? {};
  const target = { root: project.repository.root, runId: run.runId };
  const Open = () => vscode.commands.executeCommand("forkpoint.openSuite", target);
  const open = tasks.filter(({ isComplete }) => !isComplete).length;
  if (open === 0) {
    const verdicts = contrasts.map(({ status }) => `${STATUS_WORDS[status]}.`);
    return offer("information", [`${run.name} finished.`, ...verdicts].join(" "), { Open });
  }
  const Resume = () => resumeSuite(context, project, run);
  const message = `${run.name} stopped with ${countOf(open, "task")} unfinished. Finished trials are kept.`;
  return offer("information", message, { Resume, Open });
}

function idsOf({ tasks }: SuiteRun): string[] {
  return tasks.flatMap(({ experimentId }) => experimentId ?? []);
}
