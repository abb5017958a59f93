// The comparisons that this window is running. Each runs in a worker process of its own.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { AgentLaunch } from "../agent/session";
import { DEMO_AGENT_NAME, demoLaunch } from "../demo/demo";
import { stateOf, type Comparison } from "../evidence/comparison";
import type { Answer } from "../runner/control";
import type { Project } from "../runner/project";
import { followComparison, listComparisons, readComparison } from "../store/comparisons";
import { Worker, type Job } from "../worker/client";
import type { Context } from "./context";
import { announceEnd, showProgress } from "./progress";
import { readJobs, readPrices, requireLaunch } from "./settings";
import { isWorkbenchVisible } from "./workbench/panel";

export interface StartOptions {
  /** The number of trials per run to extend the comparison to. */
  trials?: number;
  maxCostUsd?: number;
  /** In place of the user's agent. */
  launch?: AgentLaunch;
  /** One that has loaded already, and has no other work to come. */
  worker?: Worker;
}

type ActiveRun = Pick<Job<unknown>, "cancel" | "answer">;

/** A closing window can show no notification, so the next one reads here what was cut short. */
const UNFINISHED_KEY = "unfinished";

export class Runs implements vscode.Disposable {
  private readonly active = new Map<string, ActiveRun>();
  private readonly changed = new vscode.EventEmitter<string>();
  /** A demo that is cancelled before it starts has no agent on record yet. */
  private readonly demos = new Set<string>();
  private closing = false;
  /** Fires with a comparison's id when it starts or stops running here. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: Context) {}

  /** Starts or resumes a comparison, and returns without waiting for its end. */
  async start(project: Project, experimentId: string, options: StartOptions = {}): Promise<void> {
    const comparison = await readComparison(project.store, experimentId);
    const isScripted = isDemo(comparison) || this.demos.has(experimentId);
    const launch = options.launch ?? (isScripted ? demoLaunch() : await requireLaunch());
    if (!launch || this.isRunning(experimentId)) return;
    if (isDeepStrictEqual(launch, demoLaunch())) this.demos.add(experimentId);

    const { worker = new Worker(project.repository.root), ...limits } = options;
    const input = { ...limits, experimentId, launch, prices: readPrices(), jobs: readJobs() };
    const job = worker.start("run", input, (text) =>
      this.context.log.info(`${experimentId}: ${text}`),
    );
    worker.close();
    this.context.inBackground(this.attend(project, experimentId, job));
  }

  /** Counts these comparisons as running here, under one job, until the result is disposed. */
  attach(experimentIds: string[], job: ActiveRun): vscode.Disposable {
    for (const id of experimentIds) this.active.set(id, job);
    for (const id of experimentIds) this.changed.fire(id);
    return new vscode.Disposable(() => {
      for (const id of experimentIds) this.active.delete(id);
      for (const id of experimentIds) this.changed.fire(id);
    });
  }

  ids(): string[] {
    return [...this.active.keys()];
  }

  isRunning(experimentId: string): boolean {
    return this.active.has(experimentId);
  }

  cancel(experimentId: string): void {
    this.active.get(experimentId)?.cancel();
  }

  answer(experimentId: string, answer: Answer): void {
    this.active.get(experimentId)?.answer(answer);
  }

  /** Offers to resume what the last window was running, and what recovery found interrupted. */
  async offerUnfinished(project: Project, recovered: string[]): Promise<void> {
    const unfinished = new Set([...this.unfinished(), ...recovered]);
    const ids = (await listComparisons(project.store)).filter((id) => unfinished.has(id));
    for (const id of ids.filter((each) => !this.isRunning(each))) {
      const comparison = await whenStopped(project, id);
      await this.remember(id, false);
      if (stateOf(comparison) !== "finished") announceEnd(this.context, project, comparison);
    }
  }

  dispose(): void {
    this.closing = true;
    for (const run of this.active.values()) run.cancel();
    this.changed.dispose();
  }

  private async attend(project: Project, id: string, job: Job<unknown>): Promise<void> {
    const attached = this.attach([id], job);
    const progress = showProgress(this.context, project, id);
    this.context.log.info(`${id}: started in ${project.repository.root}`);
    try {
      await Promise.all([job.done, this.remember(id, true)]);
    } catch (error) {
      // A run that is cancelled before its first trial ends this way.
      if (!(error instanceof Error && error.name === "AbortError")) throw error;
    } finally {
      progress.dispose();
      attached.dispose();
      if (!this.closing) await this.remember(id, false);
    }
    const comparison = await readComparison(project.store, id);
    this.context.log.info(`${id}: ${stateOf(comparison)}`);
    if (!isWorkbenchVisible(id)) announceEnd(this.context, project, comparison);
  }

  private unfinished(): string[] {
    return this.context.extension.workspaceState.get<string[]>(UNFINISHED_KEY, []);
  }

  private async remember(id: string, isUnfinished: boolean): Promise<void> {
    const others = this.unfinished().filter((other) => other !== id);
    const ids = isUnfinished ? [...others, id] : others;
    await this.context.extension.workspaceState.update(UNFINISHED_KEY, ids);
  }
}

export function isDemo({ agent }: Comparison): boolean {
  return agent?.name === DEMO_AGENT_NAME;
}

/** Just after a reload, the last window's worker may still be saving its trials. */
function whenStopped(project: Project, experimentId: string): Promise<Comparison> {
  return new Promise((resolve, reject) => {
    const onChange = (comparison: Comparison) => {
      if (stateOf(comparison) === "running") return;
      following.dispose();
      resolve(comparison);
    };
    const following = followComparison(project.store, experimentId, onChange, reject);
  });
}
