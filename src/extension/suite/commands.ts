import { basename, join } from "node:path";
import * as vscode from "vscode";
import { SUITE_SUFFIX } from "../../evidence/suite-files";
import { InputError } from "../../platform/errors";
import type { SuiteTarget } from "../../protocol/suite";
import type { Project } from "../../runner/project";
import { DEFAULT_SUITE_FILE, readSuite } from "../../suite/file";
import { deleteSuiteRun, listSuiteRuns, readSuiteRun } from "../../suite/runs";
import { saveAsTask } from "../../suite/save";
import { startCheck } from "../agents";
import type { Command, Context } from "../context";
import { runJob } from "../jobs";
import { offer, plainText } from "../notices";
import { requireLaunch } from "../settings";
import { pickComparison, type Target } from "../targets";
import { askDesign } from "./design";
import { buildSuite } from "./mining";
import { openSuite } from "./panel";
import { confirmSuite, startSuite } from "./running";

export const suiteCommands: Record<string, Command> = {
  "forkpoint.buildSuite": build,
  "forkpoint.runSuite": run,
  "forkpoint.openSuite": open,
  "forkpoint.saveAsTask": save,
};

async function build(context: Context): Promise<void> {
  const project = await context.projects.pick();
  const path = project && (await pickSuiteFile(project));
  if (path) await buildSuite(context, project, path);
}

async function run(context: Context, file?: vscode.Uri): Promise<void> {
  const project = await (file ? context.projects.around(file) : context.projects.pick());
  const path = project && (file?.fsPath ?? (await pickSuiteFile(project)));
  if (!path) return;
  // The requests have most likely just been edited.
  await vscode.workspace.save(vscode.Uri.file(path));
  await readSuite(path);
  const launch = await requireLaunch();
  if (!launch) return;
  const progress = {
    location: vscode.ProgressLocation.Window,
    title: "Asking the agent what it offers",
  };
  const { offer: offered, problem } = await vscode.window.withProgress(
    progress,
    () => startCheck(launch).done,
  );
  if (problem || !offered) throw new InputError(problem);
  const design = await askDesign(offered);
  const input = design && { path, design, offer: offered };
  const locked = input && (await runJob(project, "Locking the suite", "lockSuite", input));
  if (!locked) return;
  if (!(await confirmSuite(project, locked))) return deleteSuiteRun(project, locked.runId);
  context.comparisonsChanged.fire();
  startSuite(context, project, locked, { launch, offer: offered });
  await openSuite(context, project, locked.runId);
}

async function open(context: Context, target?: SuiteTarget): Promise<void> {
  const project = await (target ? context.projects.at(target.root) : context.projects.pick());
  const runId = project && (target?.runId ?? (await pickRun(project)));
  if (runId) await openSuite(context, project, runId);
}

async function save(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  const path = picked && (await pickSuiteFile(picked.project));
  if (!path) return;
  const task = await saveAsTask(picked.project, picked.comparison.experimentId, path);
  const Open = () => vscode.window.showTextDocument(vscode.Uri.file(path));
  context.inBackground(offer("information", `Added ${task.id} to ${basename(path)}.`, { Open }));
}

/** The default path where the repository has no suite yet. */
async function pickSuiteFile({ repository: { root } }: Project): Promise<string | undefined> {
  const pattern = new vscode.RelativePattern(root, `**/*${SUITE_SUFFIX}`);
  const found = await vscode.workspace.findFiles(pattern, "**/node_modules/**");
  if (found.length <= 1) return found[0]?.fsPath ?? join(root, DEFAULT_SUITE_FILE);
  const items = found.map((uri) => ({
    label: plainText(vscode.workspace.asRelativePath(uri)),
    uri,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which suite?" }))?.uri.fsPath;
}

async function pickRun({ store }: Project): Promise<string | undefined> {
  const runs = await Promise.all((await listSuiteRuns(store)).map((id) => readSuiteRun(store, id)));
  if (runs.length === 0) throw new InputError("No suite has run yet. Use Compare: Run Suite.");
  const items = runs.map(({ runId, name, createdAt, shard }) => ({
    label: plainText(name) + (shard ? `, shard ${shard.index} of ${shard.count}` : ""),
    description: new Date(createdAt).toLocaleString(),
    runId,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which suite run?" }))?.runId;
}
