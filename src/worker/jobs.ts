// The long work that the editor hands to a process of its own. Inputs and outputs are JSON.
import { checkAgent, describeHealth, SignInError } from "../agent/probe";
import type { AgentLaunch } from "../agent/session";
import type { Draft } from "../evidence/draft";
import type { Grading } from "../evidence/grade";
import type { AgentOffer } from "../evidence/report";
import { messageOf } from "../platform/errors";
import { tryChecks } from "../runner/checks";
import type { Control } from "../runner/control";
import { lockDraft } from "../runner/draft";
import { spoolSession } from "../runner/observed";
import { openProject, type Project } from "../runner/project";
import { recoverAll } from "../runner/recovery";
import { regradeComparison } from "../runner/regrade";
import { runComparison, type RunOptions } from "../runner/run";
import { importBundle } from "../share/bundle";
import { exportToFile } from "../share/export";
import { lockSuite } from "../suite/lock";
import { mineSuite } from "../suite/mine";
import { runSuite } from "../suite/run";

interface RunInput extends Pick<
  RunOptions,
  "launch" | "prices" | "jobs" | "trials" | "maxCostUsd"
> {
  experimentId: string;
}

interface SuiteInput extends Pick<RunOptions, "launch" | "offer" | "prices" | "jobs"> {
  runId: string;
}

export const JOBS = {
  checkAgent: async (launch: AgentLaunch, { signal }: Control) => {
    const health = await checkAgent(launch, { signal });
    const { offer, problem } = health;
    const signInArgv = problem instanceof SignInError ? problem.argv : undefined;
    return { offer, lines: describeHealth(health), problem: problem?.message, signInArgv };
  },
  lock: inProject((project, { draft, offer }: { draft: Draft; offer: AgentOffer }) =>
    lockDraft(project, draft, { offer }),
  ),
  run: inProject((project, { experimentId, ...options }: RunInput, control) =>
    runComparison(project, experimentId, { ...options, control }),
  ),
  regrade: inProject((project, input: { experimentId: string; grading?: Grading }, control) =>
    regradeComparison(project, input.experimentId, input.grading, control),
  ),
  /** `plan` is in base64: a past session's start, since the worker has no history adapters. */
  tryChecks: inProject((project, { draft, plan }: { draft: Draft; plan?: string }, control) =>
    tryChecks(project, draft, control, plan ? { plan: Buffer.from(plan, "base64") } : {}),
  ),
  recover: inProject<object, string[]>((project, _, { onProgress }) =>
    recoverAll(project, (error) => onProgress(messageOf(error))),
  ),
  mineSuite: inProject(mineSuite),
  lockSuite: inProject(lockSuite),
  runSuite: inProject((project, { runId, ...options }: SuiteInput, control) =>
    runSuite(project, runId, { ...options, control }),
  ),
  export: inProject(exportToFile),
  importBundle: inProject((project, { path }: { path: string }) => importBundle(project, path)),
  spoolSession: ({ path, into }: { path: string; into: string }) => spoolSession(path, into),
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

/** A job on the repository that the worker was started in. */
function inProject<Input, Output>(
  job: (project: Project, input: Input, control: Control) => Promise<Output>,
) {
  return async (input: Input, control: Control) =>
    job(await openProject(process.cwd()), input, control);
}
