// Builds comparisons from log events, as the runner would have written them.
import { foldLog } from "../../src/evidence/comparison";
import { DEFAULT_POLICY } from "../../src/evidence/policy";

export const digestOf = (digit: string) => `sha256:${digit.repeat(64)}`;
const contractHash = digestOf("c");

export function lane(id: string, changes = {}) {
  return {
    id,
    origin: "execute",
    harnessId: "repository",
    harnessLabel: "the repository's",
    revisionId: "revision",
    delivered: { written: [], removed: [], skills: [] },
    profile: "acp-v1-stdio",
    model: id,
    options: {},
    trials: 20,
    ...changes,
  };
}

/** It equals the fresh lane `baseline` in every fact. */
export function reference(changes = {}, identity = {}) {
  return {
    id: "reference",
    origin: "observed",
    label: "Yesterday's session",
    startCheckpointDigest: digestOf("a"),
    gaps: [],
    identity: {
      harnessId: "repository",
      revisionId: "revision",
      profile: "acp-v1-stdio",
      model: "baseline",
      promptHash: digestOf("b"),
      environmentReceipt: "receipt",
      ...identity,
    },
    ...changes,
  };
}

/** Without `contrasts`, each lane is held against the first. */
export function definitionWith({ policy = {}, trials = 20, ...changes } = {}) {
  const lanes = changes.lanes ?? [lane("baseline", { trials }), lane("candidate", { trials })];
  const fact = { label: "Commit", value: "1a2b3c4" };
  const preview = { adapter: "git", resource: fact, revision: fact, materialization: fact };
  return {
    request: "Fix it.",
    promptHash: digestOf("b"),
    checkpoint: { digest: digestOf("a"), completeness: { kind: "clean-tree" }, preview },
    host: "acp",
    copy: [],
    permissions: "all",
    timeoutMs: 1000,
    grader: {
      kind: "shell-checks-v1",
      contractHash,
      commands: ["npm test"],
      protectedGlobs: [],
      hiddenFiles: [],
    },
    lanes,
    contrasts: lanes.slice(1).map(({ id }) => ({ id, lanes: [lanes[0].id, id] })),
    policy: { ...DEFAULT_POLICY, ...policy },
    seed: 1,
    earlyStop: true,
    ...changes,
  };
}

/** P passed, F failed, T timed out, E hit a rate limit, R is running, and - has not started. */
type Trials = string | { outcome: string; score?: number; metrics?: object; changes?: [] }[];

export function comparisonOf(trials: Record<string, Trials>, options = {}) {
  const { suite, passesUntouched = false, ...changes } = options;
  const locked = foldLog([
    {
      type: "locked",
      experimentId: "c1",
      at: 0,
      lockDigest: digestOf("d"),
      manifestHash: digestOf("e"),
      definition: definitionWith(changes),
      suite,
    },
    {
      type: "started",
      agent: { name: "agent", title: "Agent", options: [] },
      environmentReceipt: "receipt",
      warnings: [],
    },
    { type: "checkpoint-graded", contractHash, grade: gradeOf(passesUntouched) },
  ]);
  return withTrials(locked, trials);
}

/** Starts the trials round by round. One that has run before is run again, as Resume does. */
export function withTrials(comparison, trials: Record<string, Trials>) {
  const planned = Object.entries(trials).flatMap(([laneId, each]) =>
    [...each].map((spec, index) => ({
      laneId,
      trial: index + 1,
      ...(typeof spec === "string" ? { outcome: spec } : spec),
    })),
  );
  const started = planned.filter(({ outcome }) => outcome !== "-");
  const events = started
    .sort((a, b) => a.trial - b.trial)
    .flatMap((each) => eventsOf(comparison, each));
  return foldLog(events, comparison);
}

export function after(comparison, ...events: object[]) {
  return foldLog(events, comparison);
}

export function finished(comparison) {
  return after(comparison, { type: "stopped", reason: "completed" });
}

/** The same outcomes, each with these metrics. */
export function using(outcomes: string, metrics: object) {
  return [...outcomes].map((outcome) => ({ outcome, metrics }));
}

function eventsOf({ attempts }, { laneId, trial, outcome, score, metrics = {}, changes }) {
  const attempt =
    attempts.filter((each) => each.laneId === laneId && each.trial === trial).length + 1;
  const run = { laneId, runId: `${laneId}-${trial}-${attempt}`, at: 0 };
  const start = { ...run, type: "trial-started", trial, attempt, artifactDirectory: run.runId };
  if (outcome === "R") return [start];
  const ending = { reason: { T: "timeout", E: "rate-limit" }[outcome] ?? "completed" };
  const result = {
    ref: `refs/forkpoint/experiments/c1/${laneId}/${trial}`,
    changes: changes ?? [{ path: "a.ts", status: "modified" }],
  };
  return [
    start,
    { ...run, type: "agent-finished", report: { ending, metrics, durationMs: 1000 * trial } },
    { ...run, type: "result-saved", result },
    { ...run, type: "graded", contractHash, grade: gradeOf(outcome === "P", score) },
    { ...run, type: "trial-finished" },
  ];
}

function gradeOf(passed: boolean, score = passed ? 100 : 0) {
  return { passed, score, checks: [] };
}
