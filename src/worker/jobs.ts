// The long work that the editor hands to a process of its own. Inputs and outputs are JSON.
import type { Draft } from "../evidence/draft";
import type { Grading } from "../evidence/grade";
import { tryChecks } from "../runner/checks";
import type { Control } from "../runner/control";
import type { Project } from "../runner/project";
import { recoverAll } from "../runner/recovery";
import { regradeComparison } from "../runner/regrade";
import { runComparison, type RunOptions } from "../runner/run";

type RunInput = { experimentId: string } & Pick<
  RunOptions,
  "launch" | "prices" | "jobs" | "trials" | "maxCostUsd"
>;

export const JOBS = {
  run: (project: Project, { experimentId, ...options }: RunInput, control: Control) =>
    runComparison(project, experimentId, { ...options, control }),

  regrade: (
    project: Project,
    input: { experimentId: string; grading?: Grading },
    control: Control,
  ) => regradeComparison(project, input.experimentId, input.grading, control),

  tryChecks: (project: Project, { draft }: { draft: Draft }, control: Control) =>
    tryChecks(project, draft, control),

  recover: (project: Project, _input: object) => recoverAll(project),
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
