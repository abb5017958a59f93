// The tab that shows a suite run as a grid of tasks by variants. A worker follows the files on disk.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { SuiteStanding } from "../../evidence/suite-standing";
import { FromRunPage, SuiteTarget, type RunView } from "../../protocol/suite";
import { checked } from "../../platform/documents";
import type { Project } from "../../runner/project";
import { readSuiteRun } from "../../suite/runs";
import { Worker } from "../../worker/client";
import type { Context } from "../context";
import { offer } from "../notices";
import { createPanel, showPage } from "../webview";
import { isWorkbenchVisible, openWorkbench } from "../workbench/panel";
import { cancelSuite, isRunningHere, resumeSuite, suiteTabs } from "./running";

const REFRESH_MS = 400;

export async function openSuite(context: Context, project: Project, runId: string): Promise<void> {
  const { name } = await readSuiteRun(project.store, runId);
  const open = suiteTabs.get(runId);
  if (open) open.reveal();
  else await show(context, project, runId, createPanel("forkpoint.suite", `Suite: ${name}`));
}

export async function restoreSuite(context: Context, panel: vscode.WebviewPanel, state: unknown) {
  const { root, runId } = checked(SuiteTarget, state, "The saved state of a suite's tab");
  await show(context, await context.projects.at(root), runId, panel);
}

async function show(context: Context, project: Project, runId: string, panel: vscode.WebviewPanel) {
  const { store, repository } = project;
  const target = { root: repository.root, runId };
  const run = await readSuiteRun(store, runId);
  const openTask = async (taskId: string, laneId?: string) => {
    const experimentId = run.tasks.find((task) => task.taskId === taskId)?.experimentId;
    const focus = laneId ? { laneId } : undefined;
    if (experimentId) await openWorkbench(context, project, experimentId, { focus });
  };

  let standing: SuiteStanding | undefined;
  let runsHere = false;
  let reminded = new Set<string>();
  const refresh = () => {
    if (!standing) return;
    runsHere = isRunningHere(context, run);
    post({ type: "run", target, standing, isRunningHere: runsHere });
    const asking = standing.tasks.filter(({ isAsking }) => isAsking);
    for (const { taskId, experimentId } of asking) {
      if (reminded.has(taskId) || panel.visible || isWorkbenchVisible(experimentId)) continue;
      const message = `A trial of ${taskId} is waiting for your permission.`;
      context.inBackground(offer("warning", message, { Answer: () => openTask(taskId) }));
    }
    reminded = new Set(asking.map(({ taskId }) => taskId));
  };
  const worker = new Worker(repository.root);
  let isOpen = true;
  const follow = async () => {
    while (isOpen) {
      const changed = await worker.start("suiteStanding", run).done;
      standing = changed ?? standing;
      if (changed ?? runsHere !== isRunningHere(context, run)) refresh();
      await sleep(REFRESH_MS);
    }
  };

  const act = async (message: FromRunPage) => {
    if (message.type === "open-task") await openTask(message.taskId, message.laneId);
    else if (message.type === "resume") await resumeSuite(context, project, run);
    else if (message.type === "cancel") cancelSuite(context, run);
    else await vscode.commands.executeCommand("forkpoint.exportSuite", target);
  };
  const post: (view: RunView) => void = showPage(panel, {
    script: "suite",
    incoming: FromRunPage,
    onReady: refresh,
    onMessage: act,
    onError: (error) => context.report(error),
  });

  context.inBackground(follow());
  panel.iconPath = new vscode.ThemeIcon("table");
  suiteTabs.set(runId, panel);
  panel.onDidDispose(() => {
    suiteTabs.delete(runId);
    isOpen = false;
    worker.close();
    cancelSuite(context, run);
  });
}
