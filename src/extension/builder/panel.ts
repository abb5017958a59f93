// Opens and restores the Builder's tab.
import { basename } from "node:path";
import * as vscode from "vscode";
import { checked } from "../../platform/documents";
import { BuilderPlace, FromBuilder } from "../../protocol/builder";
import type { Project } from "../../runner/project";
import type { Context } from "../context";
import { pickComparison, targetOf, type Target } from "../targets";
import { createPanel, showPage } from "../webview";
import { keyOf } from "./drafts";
import { BuilderSession, type Wish } from "./session";

const open = new Map<string, { panel: vscode.WebviewPanel; session: BuilderSession }>();

export async function newComparison(context: Context, wish: Wish = {}): Promise<void> {
  const project = await context.projects.pick();
  if (project) await openBuilder(context, project, { root: project.repository.root }, wish);
}

/** For a commit in the Timeline, which is the only commit menu that VS Code opens to extensions. */
export async function newComparisonAtCommit(
  context: Context,
  commit: { ref: string },
  file: vscode.Uri,
): Promise<void> {
  const project = await context.projects.around(file);
  if (!project) return;
  await openBuilder(context, project, { root: project.repository.root }, { at: commit.ref });
}

export async function runAgain(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  if (!picked) return;
  const { root, experimentId } = targetOf(picked.project, picked.comparison.experimentId);
  await openBuilder(context, picked.project, { root, basedOn: experimentId });
}

export async function restoreBuilder(
  context: Context,
  panel: vscode.WebviewPanel,
  state: unknown,
): Promise<void> {
  const place = checked(BuilderPlace, state, "The Builder's saved state");
  const project = await context.projects.at(place.root);
  // VS Code restores a hidden tab only once it is shown, and by then there may be a newer one.
  open.get(keyOf(place))?.panel.dispose();
  attach(context, project, place, panel, {});
}

async function openBuilder(
  context: Context,
  project: Project,
  place: BuilderPlace,
  wish: Wish = {},
): Promise<void> {
  const existing = open.get(keyOf(place));
  existing?.panel.reveal();
  if (existing) return existing.session.reopen(wish);
  const isOneOfMany = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const title = place.basedOn ? "Run Again" : "New Comparison";
  const name = isOneOfMany ? `${title} · ${basename(place.root)}` : title;
  attach(context, project, place, createPanel("forkpoint.builder", name), wish);
}

function attach(
  context: Context,
  project: Project,
  place: BuilderPlace,
  panel: vscode.WebviewPanel,
  wish: Wish,
): void {
  const post = showPage(panel, {
    script: "builder",
    incoming: FromBuilder,
    onReady: () => session.start(),
    onMessage: (message) => session.receive(message),
    onError: (error) => context.report(error),
  });
  const page = { post, close: () => void panel.dispose() };
  const session: BuilderSession = new BuilderSession(context, project, place, page, wish);
  panel.iconPath = new vscode.ThemeIcon("repo-forked");
  open.set(keyOf(place), { panel, session });
  panel.onDidChangeViewState(() => {
    if (panel.active) session.refresh();
  });
  panel.onDidDispose(() => {
    open.delete(keyOf(place));
    session.dispose();
  });
}
