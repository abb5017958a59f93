// Commands that start, continue or stop a comparison.
import { readFile, rm } from "node:fs/promises";
import * as vscode from "vscode";
import { createDemo } from "../demo/demo";
import { treatmentOf } from "../evidence/attribution";
import type { Comparison } from "../evidence/comparison";
import { freshLanes, type Definition } from "../evidence/definition";
import { LIMITS } from "../evidence/limits";
import { countOf, dollars } from "../evidence/phrases";
import { canRunMore } from "../evidence/verdict";
import { InputError } from "../platform/errors";
import type { Project } from "../runner/project";
import { deleteComparison } from "../runner/results";
import { readComparison } from "../store/comparisons";
import { startJob } from "../worker/client";
import type { Context } from "./context";
import { titleOf } from "./notices";
import type { StartOptions } from "./runs";
import { requireLaunch } from "./settings";
import { pickComparison, type PickedComparison, type Target } from "./targets";
import { openWorkbench } from "./workbench/panel";

/** Runs a comparison, and shows it. */
export async function launchComparison(
  context: Context,
  project: Project,
  experimentId: string,
  options: StartOptions,
): Promise<void> {
  await context.runs.start(project, experimentId, options);
  await openWorkbench(context, project, experimentId);
}

export async function tryDemo(context: Context): Promise<void> {
  const { root, draft, launch } = await createDemo();
  const project = await context.projects.visit(root);
  const experimentId = await startJob(root, "lock", { draft }).done;
  await launchComparison(context, project, experimentId, { launch });
}

/** Opens the comparison whose id is in the file at `path`, once. */
export async function showRequested(context: Context, folder: string, path: string): Promise<void> {
  const experimentId = (await readFile(path, "utf8")).trim();
  await rm(path);
  await openWorkbench(context, await context.projects.at(folder), experimentId);
}

/** Someone else may have written the manifest, so its commands are shown before any of them runs. */
export async function runManifest(context: Context, file?: vscode.Uri): Promise<void> {
  const manifest = file ?? (await pickManifest());
  if (!manifest) return;
  const project = await context.projects.around(manifest);
  const launch = project && (await requireLaunch());
  if (!project || !launch) return;
  await vscode.workspace.save(manifest);
  const experimentId = await startJob(project.repository.root, "lockManifest", {
    path: manifest.fsPath,
  }).done;
  const { definition } = await readComparison(project.store, experimentId);
  const question = `Run “${titleOf(definition.request)}”?`;
  const options = { modal: true, detail: reviewOf(definition) };
  if (await vscode.window.showWarningMessage(question, options, "Run")) {
    await launchComparison(context, project, experimentId, { launch });
  } else {
    await deleteComparison(project, experimentId);
  }
}

export async function resume(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  if (picked) await proceed(context, picked);
}

export async function runMoreTrials(context: Context, target?: Target): Promise<void> {
  const picked = await pickComparison(context, target);
  if (!picked) return;
  const lanes = freshLanes(picked.comparison.definition);
  const now = Math.min(...lanes.map(({ trials }) => trials));
  if (!canRunMore(picked.comparison)) {
    throw new InputError(
      `More trials are for a finished, undecided comparison of your own with fewer than ` +
        `${LIMITS.trials}, outside a suite. Use Resume or Run Again with Changes.`,
    );
  }
  const items = [5, 10, 15, LIMITS.trials]
    .filter((trials) => trials > now)
    .map((trials) => {
      const more = lanes.reduce((sum, lane) => sum + Math.max(0, trials - lane.trials), 0);
      const description = `up to ${countOf(more, "more agent run")}`;
      return { label: `${trials} trials in all`, description, trials };
    });
  const placeHolder = `Each run has ${countOf(now, "trial")} now. How many should it have?`;
  const chosen = await vscode.window.showQuickPick(items, { placeHolder });
  if (chosen) await proceed(context, picked, chosen.trials);
}

export async function cancel(context: Context, target?: Target): Promise<void> {
  const running = context.runs.ids();
  if (running.length === 0) throw new InputError("No comparison is running in this window.");
  const only = running.length === 1 && !target ? running[0] : undefined;
  const id = only ?? (await pickComparison(context, target))?.comparison.experimentId;
  if (id) context.runs.cancel(id);
}

async function proceed(context: Context, picked: PickedComparison, trials?: number): Promise<void> {
  const { project, comparison } = picked;
  const isCapped = comparison.stop?.reason === "cost-cap";
  const maxCostUsd = isCapped ? await askHigherCap(comparison) : undefined;
  if (isCapped && maxCostUsd === undefined) return;
  await launchComparison(context, project, comparison.experimentId, { trials, maxCostUsd });
}

async function askHigherCap({ definition }: Comparison): Promise<number | undefined> {
  const cap = definition.maxCostUsd ?? 0;
  const text = await vscode.window.showInputBox({
    prompt: `The cost cap of ${dollars(cap)} was reached. Enter a new one, in US dollars.`,
    value: String(cap * 2),
    validateInput: (typed) =>
      Number.isFinite(Number(typed)) && Number(typed) > cap ? null : `Enter more than ${cap}.`,
  });
  return text === undefined ? undefined : Number(text);
}

async function pickManifest(): Promise<vscode.Uri | undefined> {
  const options = { title: "Run a Manifest", filters: { Manifests: ["json", "jsonc"] } };
  return (await vscode.window.showOpenDialog(options))?.[0];
}

function reviewOf(definition: Definition): string {
  const { setup, grader, copy, permissions, lanes } = definition;
  const runs = freshLanes(definition).reduce((sum, { trials }) => sum + trials, 0);
  const laneIds = lanes.map(({ id }) => id);
  return [
    `${treatmentOf(definition, laneIds)}, in up to ${countOf(runs, "agent run")}.`,
    "",
    `Setup: ${setup ?? "none"}`,
    ...(grader?.commands ?? ["none"]).map((command) => `Check: ${command}`),
    ...copy.map((glob) => `Copied into trials: ${glob}`),
    `Permissions: ${permissions}`,
  ].join("\n");
}
