// Runs what is missing of a locked suite, with one job limit over all of its tasks.
import pLimit from "p-limit";
import { probeAgent } from "../agent/probe";
import type { Attempt, Comparison } from "../evidence/comparison";
import { endingOf } from "../evidence/outcome";
import type { SuiteTask } from "../evidence/suite-verdict";
import { InputError } from "../platform/errors";
import type { Project } from "../runner/project";
import { runComparison, type RunOptions } from "../runner/run";
import { pendingSlots } from "../runner/schedule";
import { readComparison } from "../store/comparisons";
import { comparisonsOf, readSuiteRun } from "./runs";

export type SuiteRunOptions = Pick<
  RunOptions,
  "launch" | "offer" | "prices" | "jobs" | "control" | "onEvent"
>;

export async function runSuite(
  project: Project,
  runId: string,
  options: SuiteRunOptions,
): Promise<void> {
  const { launch, control, jobs } = options;
  const run = await readSuiteRun(project.store, runId);
  const offer = options.offer ?? (await probeAgent(launch, { signal: control.signal }));
  if (offer.name !== run.agent) {
    throw new InputError(
      `This suite run was started with ${run.agent}, and the chosen agent is ${offer.name}. ` +
        "Choose that agent to go on, or run the suite anew.",
    );
  }
  const tasks = await comparisonsOf(project.store, run);
  // Untried tasks go first, so that one which halted the suite cannot hold them up again.
  const pending = tasks
    .filter(({ comparison }) => pendingSlots(comparison).length > 0)
    .sort((a, b) => a.comparison.attempts.length - b.comparison.attempts.length);
  const slots = pLimit(jobs);
  const errors: unknown[] = [];
  let halted = false;

  const runTask = async ({ taskId, comparison: { experimentId } }: SuiteTask) => {
    if (halted || errors.length > 0 || control.signal.aborted) return;
    const onProgress = (text: string) => control.onProgress(`${taskId}: ${text}`);
    try {
      const taskOptions = { ...options, offer, slots, control: { ...control, onProgress } };
      if (agentKeepsFailing(await runComparison(project, experimentId, taskOptions))) halted = true;
    } catch (error) {
      // A task whose own check cannot run has that in its log, and the others can go on.
      const { stop } = await readComparison(project.store, experimentId);
      if (error instanceof InputError && stop?.reason === "error") onProgress(error.message);
      else errors.push(error);
    }
  };
  await pLimit(openTasksFor(jobs, pending)).map(pending, runTask);
  if (errors.length > 0) throw errors[0];
}

/** An open task holds checkouts, so only enough are open to keep every job busy. */
function openTasksFor(jobs: number, pending: SuiteTask[]): number {
  const fewest = Math.min(
    jobs,
    ...pending.map(({ comparison }) => pendingSlots(comparison).length),
  );
  return Math.min(jobs, Math.ceil(jobs / fewest) + 1);
}

/** These would meet the next task too. A failed setup or a crash can be one task's own. */
const AGENT_TROUBLES = ["sign-in", "rate-limit", "provider-error", "not-acknowledged"];

function agentKeepsFailing({ stop, attempts }: Comparison): boolean {
  const isTroubled = (attempt: Attempt) => AGENT_TROUBLES.includes(endingOf(attempt).reason);
  // A task of very few trials ends before the runner would call it failing.
  const telling = stop?.reason === "failing" ? attempts.slice(-1) : attempts;
  return telling.length > 0 && telling.every(isTroubled);
}
