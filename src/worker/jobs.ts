// The long work that the editor hands to a process of its own. Inputs and outputs are plain data.
import { checkAgent, describeHealth, SignInError } from "../agent/probe";
import type { AgentLaunch } from "../agent/session";
import type { Grading } from "../evidence/grade";
import { messageOf } from "../platform/errors";
import type { Control } from "../runner/control";
import { lockManifest } from "../runner/lock";
import { spoolSession } from "../runner/observed";
import { openProject, type Project } from "../runner/project";
import { recoverAll } from "../runner/recovery";
import { regradeComparison } from "../runner/regrade";
import { applyTrial, type TrialName } from "../runner/results";
import { runComparison, type RunOptions } from "../runner/run";
import { importBundle } from "../share/bundle";
import { exportText, exportToFile } from "../share/export";
import { readOutline, readText } from "../store/event-lines";
import { lockSuite } from "../suite/lock";
import { mineSuite } from "../suite/mine";
import { runSuite } from "../suite/run";
import type { SuiteRun } from "../suite/runs";
import { standingReader } from "../suite/standing";
import * as builder from "./builder";

interface RunInput extends Pick<
  RunOptions,
  "launch" | "prices" | "jobs" | "trials" | "maxCostUsd"
> {
  experimentId: string;
}

interface SuiteInput extends Pick<RunOptions, "launch" | "offer" | "prices" | "jobs"> {
  runId: string;
}

let readStanding: ReturnType<typeof standingReader> | undefined;

export const JOBS = {
  checkAgent: async (launch: AgentLaunch, { signal }: Control) => {
    const health = await checkAgent(launch, { signal });
    const { offer, problem } = health;
    const signInArgv = problem instanceof SignInError ? problem.argv : undefined;
    return { offer, lines: describeHealth(health), problem: problem?.message, signInArgv };
  },
  preview: inProject(builder.preview),
  lock: inProject(builder.lock),
  tryChecks: inProject(builder.tryDraftChecks),
  listHistory: inProject(builder.listHistory),
  pastRequest: inProject(builder.pastRequest),
  importSession: inProject(builder.importSession),
  lockManifest: inProject((project, { path }: { path: string }) => lockManifest(project, path)),
  run: inProject((project, { experimentId, ...options }: RunInput, control) =>
    runComparison(project, experimentId, { ...options, control }),
  ),
  regrade: inProject((project, input: { experimentId: string; grading?: Grading }, control) =>
    regradeComparison(project, input.experimentId, input.grading, control),
  ),
  apply: inProject((project, { paths, ...name }: TrialName & { paths?: string[] }) =>
    applyTrial(project, name, paths),
  ),
  recover: inProject<object, string[]>((project, _, { onProgress }) =>
    recoverAll(project, (error) => onProgress(messageOf(error))),
  ),
  mineSuite: inProject(mineSuite),
  lockSuite: inProject(lockSuite),
  runSuite: inProject((project, { runId, ...options }: SuiteInput, control) =>
    runSuite(project, runId, { ...options, control }),
  ),
  /** Undefined if it is as it was when this worker was last asked. A worker follows one run. */
  suiteStanding: inProject(({ store }, run: SuiteRun) =>
    (readStanding ??= standingReader(store, run))(),
  ),
  export: inProject(exportToFile),
  exportText: inProject(exportText),
  importBundle: inProject((project, { path }: { path: string }) => importBundle(project, path)),
  readOutline,
  readText,
  spoolSession: ({ path, into }: { path: string; into: string }) => spoolSession(path, into),
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

let opened: Project | undefined;

/** A job on the repository that the worker was started in. */
function inProject<Input, Output>(
  job: (project: Project, input: Input, control: Control) => Promise<Output>,
) {
  return async (input: Input, control: Control) =>
    job((opened ??= await openProject(process.cwd())), input, control);
}
