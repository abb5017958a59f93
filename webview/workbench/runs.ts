// The runs of a comparison as the views show them: each with its role and its chosen trial.
import { describeLane, laneOf } from "../../src/evidence/attribution";
import { roleOf } from "../../src/evidence/comparability";
import type { CompareSet } from "../../src/evidence/compare-set";
import { countedAttempts, type Attempt, type Comparison } from "../../src/evidence/comparison";
import { freshLanes, type Definition, type Lane } from "../../src/evidence/definition";
import type { View } from "./view";

/** All that the Trace view needs, which a session file has too. */
export interface TracedRun {
  id: string;
  role: string;
  label: string;
  /** Absent while the chosen trial has not started. */
  traceId?: string;
  attempt?: Attempt;
}

export interface Run extends TracedRun {
  lane: Lane;
  /** The chosen trial. A Reference has none. */
  trial?: number;
  /** The attempts that count, by trial from the first. One that has not started is undefined. */
  attempts: (Attempt | undefined)[];
}

export interface Runs<Each = Run> {
  all: Each[];
  left: Each;
  right: Each;
}

/** What every view of a comparison starts from. */
export interface Scene {
  comparison: Comparison;
  set: CompareSet;
  runs: Runs;
}

export const SIDES = ["left", "right"] as const;
export type Side = (typeof SIDES)[number];
export type Sides<Value> = Record<Side, Value>;

export function runsOf(comparison: Comparison, view: View): Runs & { roles: string[] } {
  const { definition } = comparison;
  const pair = view.pair ?? firstPairOf(definition);
  // Beside a Reference, the fresh runs keep the roles that they started with.
  const isFresh = (id: string) => laneOf(definition, id).origin === "execute";
  const roles = pair.every(isFresh) ? pair : freshLanes(definition).map(({ id }) => id);
  const counted = countedAttempts(comparison);
  const all = definition.lanes.map((lane): Run => {
    const { id } = lane;
    const names = { id, role: roleOf(definition, id, roles), label: describeLane(definition, id) };
    if (lane.origin === "observed") return { ...names, lane, traceId: id, attempts: [] };
    const attempts = Array.from({ length: lane.trials }, (_, index) =>
      counted.find(({ laneId, trial }) => laneId === id && trial === index + 1),
    );
    const trial = view.trials[id] ?? 1;
    const attempt = attempts[trial - 1];
    return { ...names, lane, trial, attempts, attempt, traceId: attempt?.runId };
  });
  const [left, right] = pair.map((laneId) => all.find(({ id }) => id === laneId));
  if (!left || !right) throw new Error("A comparison has at least two runs.");
  return { all, left, right, roles };
}

/** The first two fresh runs, or the Reference and the only one. */
function firstPairOf(definition: Definition): [string, string] {
  const fresh = freshLanes(definition);
  const lanes = fresh.length > 1 ? fresh : definition.lanes;
  return [lanes[0]?.id ?? "", lanes[1]?.id ?? ""];
}

/** The change of view that puts a run, and perhaps one of its trials, beside the left run. */
export function focusOn({ left, right }: Runs, view: View, laneId: string, trial?: number) {
  const pair: View["pair"] = [left.id, laneId === left.id ? right.id : laneId];
  return { pair, trials: trial ? { ...view.trials, [laneId]: trial } : view.trials };
}

/** The role, unless several runs may have it. */
export function shortNameOf({ role, label }: TracedRun): string {
  return role === "Alternative" ? label : role;
}

/** "Baseline, trial 2". */
export function nameOf(run: Run, trial = run.trial): string {
  return trial ? `${shortNameOf(run)}, trial ${trial}` : shortNameOf(run);
}

export function aggregateFor({ set }: Scene, run: Run) {
  return set.lanes.find(({ laneId }) => laneId === run.id)?.aggregate;
}

export function freshRuns({ runs }: Scene): Run[] {
  return runs.all.filter(({ lane }) => lane.origin === "execute");
}
