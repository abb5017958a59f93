// One verdict per contrast over all tasks of a suite. Trials are compared within their task only,
// so that tasks of any difficulty add up. The order of the tasks changes nothing.
import { Type, type Static } from "@sinclair/typebox";
import { Aggregate, aggregateOf } from "./aggregate";
import { attributionOf, describeLane, treatmentOf } from "./attribution";
import type { Comparison } from "./comparison";
import { conclude, Conclusion, conclusionOf, withNotes } from "./conclusion";
import { freshLanes, type Contrast } from "./definition";
import { climb, isDecisive, qualityOf, type Rule } from "./ladder";
import { spendingOf } from "./measures";
import { countOf } from "./phrases";
import type { DecisionPolicy } from "./policy";
import { looksAt, type Stratum } from "./rounds";
import { Id, oneOf } from "./shapes";
import { boundaryOf, suiteLevels } from "./stats/boundary";
import { differenceAcross } from "./stats/difference";
import { trialRowsOf, type TrialRow } from "./trials";
import { sidesOf } from "./verdict";

export interface SuiteTask {
  taskId: string;
  comparison: Comparison;
}

/** Against the baseline on one task. It is what was seen, and no verdict. */
const Trend = oneOf("worse", "level", "better");
type Trend = Static<typeof Trend>;

const SuiteContrast = Type.Object({
  id: Id,
  lanes: Type.Array(Id),
  treatment: Type.String(),
  ...Conclusion.properties,
  /** What a decided verdict covers. */
  scope: Type.Optional(oneOf("these-tasks", "tasks-like-these")),
});
type SuiteContrast = Static<typeof SuiteContrast>;

const GridRow = Type.Object({
  taskId: Type.String(),
  experimentId: Id,
  /** That of the row's worst cell. */
  trend: Type.Optional(Trend),
  cells: Type.Array(
    Type.Object({
      laneId: Id,
      aggregate: Aggregate,
      /** In points of the primary metric. This and the trend are absent for the baseline. */
      change: Type.Optional(Type.Number()),
      trend: Type.Optional(Trend),
    }),
  ),
});
type GridRow = Static<typeof GridRow>;

export const SuiteVerdict = Type.Object({
  schemaVersion: Type.Literal("forkpoint-suite-verdict.v1"),
  lanes: Type.Array(Type.Object({ laneId: Id, label: Type.String(), aggregate: Aggregate })),
  contrasts: Type.Array(SuiteContrast),
  /** Regressions come first, the largest at the top. */
  grid: Type.Array(GridRow),
});
export type SuiteVerdict = Static<typeof SuiteVerdict>;

interface Task extends SuiteTask {
  rows: TrialRow[];
}

/** Takes every task of the suite, run or not. They must have the same lanes, contrasts and policy. */
export function suiteVerdictOf(suiteTasks: readonly SuiteTask[]): SuiteVerdict {
  const tasks = suiteTasks
    .toSorted((a, b) => (a.taskId < b.taskId ? -1 : 1))
    .map((task) => ({ ...task, rows: trialRowsOf(task.comparison) }));
  const contrasts = tasks[0]?.comparison.definition.contrasts ?? [];
  // Two harnesses can come to the same files at one checkpoint and not at another.
  const telling = (contrast: Contrast) =>
    tasks.filter(({ comparison }) => sidesOf(comparison.definition, contrast));
  const family = contrasts.filter((contrast) => telling(contrast).length > 0).length;
  const sample = contrasts.flatMap(telling)[0] ?? tasks[0];
  if (!sample) throw new Error("A suite needs at least one task.");

  const { definition } = sample.comparison;
  const rows = tasks.flatMap((task) => task.rows);
  return {
    schemaVersion: "forkpoint-suite-verdict.v1",
    lanes: freshLanes(definition).map(({ id }) => ({
      laneId: id,
      label: describeLane(definition, id),
      aggregate: aggregateOf(rows.filter(({ laneId }) => laneId === id)),
    })),
    contrasts: contrasts.map((contrast) => {
      const own = telling(contrast)[0]?.comparison.definition;
      const verdict = own
        ? verdictOver(tasks, contrast, { policy: own.policy, family })
        : conclusionOf("descriptive", attributionOf(definition, contrast.lanes).detail);
      return { ...contrast, treatment: treatmentOf(own ?? definition, contrast.lanes), ...verdict };
    }),
    grid: tasks.map(gridRowOf).sort((a, b) => worstChange(a) - worstChange(b)),
  };
}

function verdictOver(
  tasks: readonly Task[],
  contrast: Contrast,
  { policy, family }: { policy: DecisionPolicy; family: number },
): Conclusion & Pick<SuiteContrast, "scope"> {
  const looks = tasks.flatMap(({ comparison, rows }) => {
    const sides = sidesOf(comparison.definition, contrast);
    return sides ? looksAt(comparison, rows, sides) : [];
  });
  const unfinished = looks.filter(({ isComplete }) => !isComplete).length;
  const rule = { policy, levels: suiteLevels(family, unfinished === 0) };
  const strata = looks.map(({ latest }) => latest);
  const conclusion = conclude(strata, rule);
  const judged = strata.filter(({ pairs }) => pairs.length > 0);
  const isGeneral = isDecisive(conclusion.status) ? holdsAcross(judged, rule) : undefined;
  const leftOut = tasks.length - looks.length;
  const notes = [
    isGeneral === true && "It holds from task to task, so it covers tasks like these.",
    isGeneral === false &&
      `It covers the ${countOf(judged.length, "task")} run here and no others.`,
    unfinished > 0 && `With ${countOf(unfinished, "task")} unfinished, the bar is higher.`,
    leftOut > 0 && `It leaves out ${countOf(leftOut, "task")} where no single thing differs.`,
  ];
  const scope = isGeneral ? "tasks-like-these" : "these-tasks";
  return { ...withNotes(conclusion, notes), ...(isGeneral !== undefined && { scope }) };
}

/** With fewer, even tasks that all agree could do so by chance more than 5% of the time. */
const FEWEST_TASKS_TO_GENERALIZE = 5;

/** Repeats the tests behind a verdict with each task, and not each trial, as one observation. */
function holdsAcross(strata: readonly Stratum[], rule: Rule): boolean {
  if (strata.length < FEWEST_TASKS_TO_GENERALIZE) return false;
  const { policy, levels } = rule;
  const boundary = boundaryOf(levels(strata.length).difference);
  const quality = differenceAcross(strata.map((each) => qualityOf([each], policy).estimate));
  const spending = differenceAcross(
    strata.flatMap((each) => spendingOf([each])?.difference.estimate ?? []),
  );
  const rung = climb(strata, rule);
  if (rung === "worse") return quality.zAbove(0) <= -boundary;
  if (rung === "dearer") return spending.zAbove(0) >= boundary;
  if (policy.metric !== "cheaper") return quality.zAbove(0) >= boundary;
  return spending.zAbove(0) <= -boundary && quality.zAbove(-policy.marginPoints / 100) >= boundary;
}

function gridRowOf({ taskId, comparison, rows }: Task): GridRow {
  const { definition, experimentId } = comparison;
  const lanes = freshLanes(definition).map(({ id }) => {
    const aggregate = aggregateOf(rows.filter(({ laneId }) => laneId === id));
    const { meanScore, passRate } = aggregate;
    const value = definition.policy.metric === "score" ? meanScore : passRate && 100 * passRate;
    return { laneId: id, aggregate, value };
  });
  const baseline = lanes[0]?.value;
  const cells = lanes.map(({ value, ...cell }, index) => {
    if (index === 0 || value === undefined || baseline === undefined) return cell;
    const change = Math.round((value - baseline) * 100) / 100;
    return { ...cell, change, trend: trendOf(change) };
  });
  const worst = worstChange({ cells });
  return { taskId, experimentId, trend: worst === UNJUDGED ? undefined : trendOf(worst), cells };
}

/** Above any change in points, so that tasks without one come last. */
const UNJUDGED = 101;

function worstChange({ cells }: Pick<GridRow, "cells">): number {
  return Math.min(...cells.map(({ change = UNJUDGED }) => change));
}

function trendOf(change: number): Trend {
  if (change === 0) return "level";
  return change < 0 ? "worse" : "better";
}
