// A suite run as it is shown, and as `forkpoint suite run --json` prints it.
import type { Aggregate } from "./aggregate";
import type { ComparisonState } from "./comparison";
import { countOf } from "./phrases";
import type { SuiteVerdict } from "./suite-verdict";

export interface SuiteStanding extends Pick<SuiteVerdict, "lanes" | "contrasts"> {
  schemaVersion: "forkpoint-suite-result.v1";
  runId: string;
  name: string;
  lockDigest: string;
  shard?: { index: number; count: number };
  /** Tasks that other shards ran, or that were deleted. While there are any, there is no verdict. */
  absentTasks: number;
  /** Regressions come first. */
  tasks: TaskStanding[];
  warnings: string[];
}

export type TaskStanding = SuiteVerdict["grid"][number] & {
  title: string;
  state: ComparisonState;
  plannedTrials: number;
  judgedTrials: number;
  /** Every trial has been judged, so resuming would run nothing. */
  isComplete: boolean;
  /** It came in a bundle, and so cannot run here. */
  isImported: boolean;
  /** A permission request waits for a person. */
  isAsking: boolean;
  /** Why the task stopped, or why one of its trials was not judged. */
  problem?: string;
};

/** What became of one commit in mining: it has a `taskId`, or a `reason` for having none. */
export interface Finding {
  commit: string;
  subject: string;
  taskId?: string;
  reason?: string;
}

/** "3/5 passed", with the trials that were not judged apart. */
export function passesOf({ passedTrials, judgedTrials, infrastructureErrors }: Aggregate): string {
  const parts = [
    judgedTrials > 0 && `${passedTrials}/${judgedTrials} passed`,
    infrastructureErrors > 0 && `${infrastructureErrors} not judged`,
  ];
  return parts.filter(Boolean).join(", ") || "no result";
}

export function canResume({ tasks }: SuiteStanding): boolean {
  return tasks.some(({ isComplete, isImported }) => !isComplete && !isImported);
}

/** Why a run shows no verdict, or undefined if it has one. */
export function absenceOf({ absentTasks, shard }: SuiteStanding): string | undefined {
  if (absentTasks === 0) return undefined;
  return shard
    ? `This is shard ${shard.index} of ${shard.count}. \`forkpoint suite merge\` gives the verdict.`
    : `There is no verdict, since the evidence of ${countOf(absentTasks, "task")} was deleted.`;
}
