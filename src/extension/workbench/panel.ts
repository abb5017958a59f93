// Opens Workbench tabs, one per comparison, and brings them back after a window reload.
import * as vscode from "vscode";
import type { TrialFocus } from "../../protocol/workbench";
import type { Project } from "../../runner/project";
import { readComparison } from "../../store/comparisons";
import type { Command, Context } from "../context";
import { createPanel } from "../webview";
import { ComparisonContent } from "./comparison";
import { pickFile, pickSessions, resultsContent, sessionsContent } from "./files";
import { savedTab, showTab, type Content, type Subject } from "./tab";

const VIEW_TYPE = "forkpoint.workbench";

const comparisonTabs = new Map<string, { panel: vscode.WebviewPanel; focus: FocusTrial }>();
type FocusTrial = (focus: TrialFocus) => void;

export const workbenchCommands: Record<string, Command> = {
  async "forkpoint.openResults"(context, clicked?: vscode.Uri) {
    const path = clicked?.fsPath ?? (await pickFile("Result file"));
    if (path) await open(context, { type: "results", path });
  },
  async "forkpoint.compareSessions"(context, _clicked?: vscode.Uri, selected?: vscode.Uri[]) {
    const paths = await pickSessions(selected);
    if (paths) await open(context, { type: "sessions", paths });
  },
};

/** Shows a comparison, with `focus` as one of the two trials side by side. */
export async function openWorkbench(
  context: Context,
  project: Project,
  experimentId: string,
  { focus }: { focus?: TrialFocus } = {},
): Promise<void> {
  if (!comparisonTabs.has(experimentId)) {
    await open(context, { type: "comparison", root: project.repository.root, experimentId });
  }
  const tab = comparisonTabs.get(experimentId);
  tab?.panel.reveal();
  if (focus) tab?.focus(focus);
}

export async function restoreWorkbench(
  context: Context,
  panel: vscode.WebviewPanel,
  state: unknown,
): Promise<void> {
  const saved = savedTab(context, state);
  const content = saved && (await contentOf(context, saved.subject));
  if (!content || !show(context, content, () => panel, saved.tabId)) panel.dispose();
}

export function isWorkbenchVisible(experimentId: string): boolean {
  return comparisonTabs.get(experimentId)?.panel.visible ?? false;
}

/** The content comes first, so that a file that cannot be read opens no empty tab. */
async function open(context: Context, subject: Subject): Promise<void> {
  const content = await contentOf(context, subject);
  show(context, content, () => createPanel(VIEW_TYPE, content.title));
}

async function contentOf(context: Context, subject: Subject): Promise<Content> {
  switch (subject.type) {
    case "comparison": {
      const project = await context.projects.at(subject.root);
      const comparison = await readComparison(project.store, subject.experimentId);
      return new ComparisonContent(context, project, comparison);
    }
    case "sessions":
      return sessionsContent(context, subject.paths);
    case "results":
      return resultsContent(subject.path);
  }
}

/** False if the comparison has a tab already: a restored tab wakes only when it is first shown. */
function show(
  context: Context,
  content: Content,
  panelOf: () => vscode.WebviewPanel,
  tabId?: string,
): boolean {
  const { subject } = content;
  if (subject.type === "comparison" && comparisonTabs.has(subject.experimentId)) return false;
  const panel = panelOf();
  const focus = showTab(context, panel, content, tabId);
  if (subject.type === "comparison") {
    comparisonTabs.set(subject.experimentId, { panel, focus });
    panel.onDidDispose(() => comparisonTabs.delete(subject.experimentId));
  }
  return true;
}
