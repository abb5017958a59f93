// Lines up the calls of two runs: the one-to-one, in-order matching with the highest total weight,
// where `exact` weighs 10, `same-resource` 8 and `same-tool` 4.
import { heaviestMatching, type Keyed } from "./matching";
import { resourceTypeOf } from "./resources";
import type { Call } from "./trace";

export type Relation = "exact" | "same-resource" | "same-tool";

/** Two calls, by their indexes. */
export interface Pair {
  left: number;
  right: number;
  relation: Relation;
}

/** A pair, or a call that has no counterpart. */
export interface Row {
  left?: number;
  right?: number;
  relation: Relation | "none";
}

export function align(left: readonly Call[], right: readonly Call[]): Pair[] {
  const steps = alignInSteps(left, right);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Yields every few milliseconds, so that a view can stay responsive while long traces align. */
export function* alignInSteps(
  left: readonly Call[],
  right: readonly Call[],
): Generator<void, Pair[]> {
  // A live trace grows between steps.
  const [ours, theirs] = [[...left], [...right]];
  const ids = keyIds();
  const rows = yield* keysOf(ours, ids);
  const columns = yield* keysOf(theirs, ids);
  const matched = yield* heaviestMatching(rows, columns, ids.count());
  return matched.map(([row, column]) => {
    const shares = (key: keyof Keyed) =>
      rows[key][row] !== 0 && rows[key][row] === columns[key][column];
    const relation = shares("exact") ? "exact" : shares("resource") ? "same-resource" : "same-tool";
    return { left: row, right: column, relation };
  });
}

const CALLS_PER_STEP = 4096;

function* keysOf(calls: Call[], { idOf }: ReturnType<typeof keyIds>): Generator<void, Keyed> {
  const keys = () => new Int32Array(calls.length);
  const keyed = { exact: keys(), resource: keys(), operation: keys(), tool: keys() };
  for (let start = 0; start < calls.length; start += CALLS_PER_STEP) {
    if (start > 0) yield;
    calls.slice(start, start + CALLS_PER_STEP).forEach((call, offset) => {
      keyed.exact[start + offset] = idOf("arguments", call.argumentsKey);
      keyed.resource[start + offset] = idOf(resourceTypeOf(call), call.resource);
      keyed.operation[start + offset] = idOf("operation", call.operation);
      keyed.tool[start + offset] = idOf("tool", call.tool);
    });
  }
  return keyed;
}

/** Numbers texts from 1. Equal texts in different groups get different numbers. */
function keyIds() {
  const groups = new Map<string, Map<string, number>>();
  let count = 1;
  const idOf = (group: string, text: string | undefined): number => {
    if (!text) return 0;
    let ids = groups.get(group);
    if (!ids) groups.set(group, (ids = new Map<string, number>()));
    let id = ids.get(text);
    if (id === undefined) ids.set(text, (id = count++));
    return id;
  };
  return { idOf, count: () => count };
}

/** Every call of both runs once, in order. Between two pairs, the left run's calls come first. */
export function rowsOf(pairs: readonly Pair[], leftCount: number, rightCount: number): Row[] {
  const rows: Row[] = [];
  let [left, right] = [0, 0];
  const fillTo = (leftEnd: number, rightEnd: number) => {
    while (left < leftEnd) rows.push({ left: left++, relation: "none" });
    while (right < rightEnd) rows.push({ right: right++, relation: "none" });
  };
  for (const pair of pairs) {
    fillTo(pair.left, pair.right);
    rows.push(pair);
    left++;
    right++;
  }
  fillTo(leftCount, rightCount);
  return rows;
}

export function relationCounts(rows: readonly Row[]): Record<Row["relation"], number> {
  const counts = { exact: 0, "same-resource": 0, "same-tool": 0, none: 0 };
  for (const { relation } of rows) counts[relation]++;
  return counts;
}

export interface ChainLink extends Row {
  position: "previous" | "selected" | "next";
}

/**
 * The calls before and after the selected ones, each in its own run. Neighbours have a relation only
 * if they are paired with each other, which tells a shared path from one shared call.
 */
export function chainOf(
  pairs: readonly Pair[],
  selected: Pick<Row, "left" | "right">,
  leftCount: number,
  rightCount: number,
): ChainLink[] {
  return (["previous", "selected", "next"] as const).map((position, place) => {
    const near = (index: number | undefined, count: number) => {
      const neighbour = index === undefined ? -1 : index + place - 1;
      return neighbour >= 0 && neighbour < count ? neighbour : undefined;
    };
    const [left, right] = [near(selected.left, leftCount), near(selected.right, rightCount)];
    const pair = pairs.find((candidate) => candidate.left === left && candidate.right === right);
    return { position, left, right, relation: pair?.relation ?? "none" };
  });
}
