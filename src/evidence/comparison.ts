// The state of a comparison. A live one and a reopened one come from this same fold over the log.
import type { Definition } from "./definition";
import type { Grade, GraderSummary, Mark } from "./grade";
import type { LogEntry, LogEvent, Result, Site, Stage, Stop } from "./log";
import type { PermissionDecision, PermissionRequest } from "./permissions";
import type { AgentOffer, AgentReport, Ending } from "./report";

export interface Comparison {
  experimentId: string;
  lockDigest: string;
  manifestHash: string;
  createdAt: number;
  /** As locked, with later extensions and regrades applied. */
  definition: Definition;
  suite?: { runId: string; taskId: string };
  imported?: boolean;
  /** The digest of the locked grader that replaced the manifest's, after a regrade. */
  graderDigest?: string;
  earlierGraders: GraderSummary[];
  /** Absent until the first start. */
  agent?: AgentOffer;
  environmentReceipt?: string;
  warnings: string[];
  /** Absent before the first start and while running. */
  stop?: Stop;
  /** What each grader made of the untouched checkpoint, by contract hash. */
  checkpointGrades: Record<string, Grade>;
  /** In the order they started, earlier attempts at a trial included. */
  attempts: Attempt[];
}

export interface Attempt {
  runId: string;
  laneId: string;
  /** From 1. */
  trial: number;
  attempt: number;
  artifactDirectory: string;
  startedAt: number;
  /** Absent once the attempt has finished. */
  stage?: Stage;
  site?: Site;
  /** A request with no decision is pending. */
  permissions: { request: PermissionRequest; decision?: PermissionDecision }[];
  report?: AgentReport;
  result?: Result;
  /** By the grader's contract hash, so a regrade keeps the earlier grade. */
  grades: Record<string, Grade>;
  mark?: Mark;
  failure?: Ending;
  keptAt?: string;
}

export type ComparisonState =
  "locked" | "running" | "finished" | "cancelled" | "interrupted" | "stopped";

/** Returns a new state and shares what did not change. The first event must be `locked`. */
export function foldLog(events: readonly LogEvent[], from?: Comparison): Comparison {
  if (from) return events.reduce(advance, from);
  const [first, ...rest] = events;
  if (first?.type !== "locked")
    throw new Error("The comparison's log does not start with its lock.");
  const { experimentId, lockDigest, manifestHash, definition, suite, imported, at } = first;
  const locked = { experimentId, lockDigest, manifestHash, definition, suite, imported };
  const empty = { earlierGraders: [], warnings: [], checkpointGrades: {}, attempts: [] };
  return foldLog(rest, { ...locked, createdAt: at, ...empty });
}

export function stateOf({ agent, stop }: Comparison): ComparisonState {
  if (!stop) return agent ? "running" : "locked";
  switch (stop.reason) {
    case "completed":
    case "decided":
      return "finished";
    case "cancelled":
    case "interrupted":
      return stop.reason;
    default:
      return "stopped";
  }
}

/** The last attempt at each trial, which is the one that counts, in lane and trial order. */
export function countedAttempts({ attempts, definition }: Comparison): Attempt[] {
  const last = new Map(attempts.map((attempt) => [`${attempt.laneId}/${attempt.trial}`, attempt]));
  const place = ({ laneId }: Attempt) => definition.lanes.findIndex(({ id }) => id === laneId);
  return [...last.values()].sort((a, b) => place(a) - place(b) || a.trial - b.trial);
}

/** The grade of an attempt, or of the checkpoint, under the current grader. */
export function currentGrade(
  { definition }: Comparison,
  grades: Record<string, Grade>,
): Grade | undefined {
  return definition.grader && grades[definition.grader.contractHash];
}

/** The entries that close whatever a dead host left open. None if nothing is open. */
export function interruptionOf(comparison: Comparison): LogEntry[] {
  const reason = "interrupted";
  const open = comparison.attempts.filter(({ stage }) => stage);
  const entries = open.map(({ laneId, runId }): LogEntry => {
    return { type: "trial-finished", laneId, runId, failure: { reason } };
  });
  return stateOf(comparison) === "running" ? [...entries, { type: "stopped", reason }] : entries;
}

function advance(comparison: Comparison, event: LogEvent): Comparison {
  const { definition } = comparison;
  switch (event.type) {
    case "locked":
      return comparison;
    case "started": {
      const { agent, environmentReceipt, warnings } = event;
      return { ...comparison, agent, environmentReceipt, warnings, stop: undefined };
    }
    case "extended": {
      const lanes = definition.lanes.map((lane) =>
        lane.origin === "execute" ? { ...lane, trials: Math.max(lane.trials, event.trials) } : lane,
      );
      const maxCostUsd = event.maxCostUsd ?? definition.maxCostUsd;
      return { ...comparison, definition: { ...definition, lanes, maxCostUsd } };
    }
    case "regraded":
      return {
        ...comparison,
        definition: { ...definition, grader: event.grader },
        graderDigest: event.digest,
        earlierGraders: comparison.earlierGraders.concat(definition.grader ?? []),
      };
    case "checkpoint-graded": {
      const checkpointGrades = {
        ...comparison.checkpointGrades,
        [event.contractHash]: event.grade,
      };
      return { ...comparison, checkpointGrades };
    }
    case "warned":
      return { ...comparison, warnings: [...comparison.warnings, event.warning] };
    case "stopped":
      return { ...comparison, stop: { reason: event.reason, detail: event.detail } };
    case "trial-started": {
      const { runId, laneId, trial, attempt, artifactDirectory, at: startedAt } = event;
      const fresh: Attempt = {
        runId,
        laneId,
        trial,
        attempt,
        artifactDirectory,
        startedAt,
        stage: "preparing",
        permissions: [],
        grades: {},
      };
      return { ...comparison, attempts: [...comparison.attempts, fresh] };
    }
    default: {
      const attempts = comparison.attempts.map((attempt) =>
        attempt.runId === event.runId ? { ...attempt, ...changeTo(attempt, event) } : attempt,
      );
      return { ...comparison, attempts };
    }
  }
}

type AttemptEvent = Exclude<Extract<LogEvent, { runId: string }>, { type: "trial-started" }>;

function changeTo(attempt: Attempt, event: AttemptEvent): Partial<Attempt> {
  switch (event.type) {
    case "workspace-ready":
      return {
        stage: "working",
        site: { root: event.root, handle: event.handle, setup: event.setup },
      };
    case "permission-requested":
      return { permissions: [...attempt.permissions, { request: event.request }] };
    case "permission-answered":
      return decide(attempt, event.decision, ({ requestId }) => requestId === event.requestId);
    case "agent-finished":
      return { stage: "saving", report: event.report };
    case "result-saved":
      return { stage: "grading", result: event.result };
    case "result-moved":
      return { result: attempt.result && { ...attempt.result, ref: event.ref } };
    case "graded":
      return { grades: { ...attempt.grades, [event.contractHash]: event.grade } };
    case "marked":
      return { mark: event.mark };
    case "trial-finished":
      return {
        ...decide(attempt, { by: "nobody" }, () => true),
        stage: undefined,
        failure: event.failure,
        keptAt: event.keptAt,
      };
  }
}

function decide(
  { permissions }: Attempt,
  decision: PermissionDecision,
  applies: (request: PermissionRequest) => boolean,
): Partial<Attempt> {
  return {
    permissions: permissions.map((entry) =>
      !entry.decision && applies(entry.request) ? { ...entry, decision } : entry,
    ),
  };
}
