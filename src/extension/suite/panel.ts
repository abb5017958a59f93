// The tab that shows a suite run as a grid of tasks by variants. It follows the files on disk.
import * as vscode from "vscode";
import { FromRunPage, SuiteTarget, type RunView } from "../../protocol/suite";
import { checked } from "../../platform/documents";
import type { Project } from "../../runner/project";
import { followComparison } from "../../store/comparisons";
import { comparisonsOf, readSuiteRun } from "../../suite/runs";
import { standingOf } from "../../suite/standing";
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
  const tasks = await comparisonsOf(store, run);
  const openTask = async (taskId: string, laneId?: string) => {
    const experimentId = run.tasks.find((task) => task.taskId === taskId)?.experimentId;
    const focus = laneId ? { laneId } : undefined;
    if (experimentId) await openWorkbench(context, project, experimentId, { focus });
  };

  let timer: NodeJS.Timeout | undefined;
  let reminded = new Set<string>();
  const refresh = () => {
    timer = undefined;
    const standing = standingOf(run, tasks);
    post({ type: "run", target, standing, isRunningHere: isRunningHere(context, run) });
    const asking = standing.tasks.filter(({ isAsking }) => isAsking);
    for (const { taskId, experimentId } of asking) {
      if (reminded.has(taskId) || panel.visible || isWorkbenchVisible(experimentId)) continue;
      const message = `A trial of ${taskId} is waiting for your permission.`;
      context.inBackground(offer("warning", message, { Answer: () => openTask(taskId) }));
    }
    reminded = new Set(asking.map(({ taskId }) => taskId));
  };
  const refreshSoon = () => (timer ??= setTimeout(refresh, REFRESH_MS));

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

  const subscriptions = vscode.Disposable.from(
    context.runs.onDidChange(refreshSoon),
    ...tasks.map((task) =>
      followComparison(store, task.comparison.experimentId, (comparison) => {
        task.comparison = comparison;
        refreshSoon();
      }),
    ),
  );
  panel.iconPath = new vscode.ThemeIcon("table");
  suiteTabs.set(runId, panel);
  panel.onDidDispose(() => {
    suiteTabs.delete(runId);
    subscriptions.dispose();
    clearTimeout(timer);
    cancelSuite(context, run);
  });
}
