// Exports evidence to a file or the clipboard, and opens a colleague's bundle.
import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import type { Project } from "../runner/project";
import { EXTENSIONS, type Format, type Subject } from "../share/saving";
import { startJob } from "../worker/client";
import type { Command, Context } from "./context";
import { runJob } from "./jobs";
import { offer } from "./notices";
import { openSuite } from "./suite/panel";
import { pickComparison, pickTrial, type Target } from "./targets";
import { openWorkbench } from "./workbench/panel";

export const shareCommands: Record<string, Command> = {
  "forkpoint.exportComparison": exportComparison,
  "forkpoint.exportSuite": exportSuite,
  "forkpoint.exportTrial": exportTrial,
  "forkpoint.importBundle": openBundle,
};

const FORMAT_NAMES: Record<Format, string> = {
  markdown: "Markdown",
  bundle: "Forkpoint bundle",
  atif: "ATIF",
};

const CHOICES: (vscode.QuickPickItem & { format?: Format })[] = [
  { label: "$(copy) Copy as Markdown", description: "for a pull request" },
  { label: "$(markdown) Save as Markdown…", format: "markdown" },
  {
    label: "$(package) Save as Bundle…",
    description: "evidence and result commits, for a colleague to open",
    format: "bundle",
  },
];

async function exportComparison(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  if (picked) await exportAsChosen(context, picked.project, picked.comparison.experimentId);
}

async function exportSuite(context: Context, target: { root: string; runId: string }) {
  await exportAsChosen(context, await context.projects.at(target.root), target.runId);
}

async function exportTrial(context: Context, target?: Target): Promise<void> {
  const picked = await pickTrial(context, target);
  if (!picked) return;
  const { laneId, trial } = picked.attempt;
  const id = picked.comparison.experimentId;
  await save(context, picked.project, { id, format: "atif", laneId, trial });
}

async function openBundle(context: Context): Promise<void> {
  const project = await context.projects.pick();
  if (!project) return;
  const [file] =
    (await vscode.window.showOpenDialog({
      title: "Bundle to open",
      filters: filterFor("bundle"),
    })) ?? [];
  const imported =
    file && (await runJob(project, "Opening the bundle", "importBundle", { path: file.fsPath }));
  if (!imported) return;
  context.comparisonsChanged.fire();
  const [experimentId] = imported.experimentIds;
  if (imported.suite) await openSuite(context, project, imported.suite.runId);
  else if (experimentId) await openWorkbench(context, project, experimentId);
}

async function exportAsChosen(context: Context, project: Project, id: string): Promise<void> {
  const choice = await vscode.window.showQuickPick(CHOICES, { placeHolder: "Export how?" });
  if (!choice) return;
  if (choice.format) return save(context, project, { id, format: choice.format });
  const job = startJob(project.repository.root, "exportText", { id, format: "markdown" });
  await vscode.env.clipboard.writeText(await job.done);
  context.inBackground(offer("information", "The Markdown is on the clipboard.", {}));
}

async function save(context: Context, project: Project, subject: Subject): Promise<void> {
  const { id, format, laneId, trial } = subject;
  const name = `${[id, laneId, trial].filter(Boolean).join("-")}.${EXTENSIONS[format]}`;
  // In the repository, an export would enter the next checkpoint and give its results away.
  const defaultUri = vscode.Uri.file(join(homedir(), name));
  const file = await vscode.window.showSaveDialog({
    title: "Export to",
    defaultUri,
    filters: filterFor(format),
  });
  if (!file) return;
  const warnings = await runJob(project, "Exporting", "export", { ...subject, path: file.fsPath });
  if (!warnings) return;
  const message = [`Saved ${basename(file.fsPath)}.`, ...warnings].join(" ");
  const actions: Record<string, () => unknown> =
    format === "bundle" ? {} : { Open: () => vscode.window.showTextDocument(file) };
  context.inBackground(offer(warnings.length > 0 ? "warning" : "information", message, actions));
}

function filterFor(format: Format): Record<string, string[]> {
  return { [FORMAT_NAMES[format]]: [EXTENSIONS[format]] };
}
