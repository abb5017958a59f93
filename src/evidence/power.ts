// What a number of trials can detect, by exact enumeration of every outcome through the ladder.
import { attributionOf } from "./attribution";
import { freshLanes, type Definition } from "./definition";
import { climb, STATUS_AT, type Rule, type Status } from "./ladder";
import { countOf, percent, points } from "./phrases";
import { DEFAULT_POLICY, type DecisionPolicy } from "./policy";
import { stratumOf, type Sides } from "./rounds";
import { comparisonLevels } from "./stats/boundary";
import { sum } from "./stats/difference";
import type { Trial } from "./trials";
import { decidableContrasts } from "./verdict";

export interface Plan {
  /** The cap per variant. */
  trials: number;
  /** How many candidates share the 5%. The answer is for one of them. */
  candidates?: number;
  policy?: Partial<DecisionPolicy>;
  earlyStop?: boolean;
}

export interface Power {
  accept: number;
  reject: number;
  /** Per variant. */
  meanTrials: number;
}

/** `baseline` and `candidate` are the true pass rates, from 0 to 1. */
export function power(question: Plan & Sides<number>): Power {
  return enumerate(question, statusTable(question));
}

/** What Run can conclude and detect, and the agent runs that it spends, a sentence each. */
export function outlookOf(definition: Definition): string[] {
  const decidable = decidableContrasts(definition);
  const descriptive = definition.contrasts
    .filter((contrast) => !decidable.includes(contrast))
    .map(({ lanes }) => attributionOf(definition, lanes).detail);
  const lanes = freshLanes(definition);
  const runs = countOf(sum(lanes.map(({ trials }) => trials)), "agent run");
  if (!definition.grader || decidable.length === 0) {
    const ungraded = !definition.grader && "Without a check there is no verdict, only inspection.";
    return [`It spends ${runs}.`, ...new Set(descriptive), ungraded || "There will be no verdict."];
  }
  const compared = lanes.filter(({ id }) => decidable.some((each) => each.lanes.includes(id)));
  const trials = Math.min(...compared.map((lane) => lane.trials));
  const { policy, earlyStop } = definition;
  const canStop = earlyStop && trials > policy.minimumMatchedPairs;
  return [
    canStop ? `It spends up to ${runs}, and stops once it is decided.` : `It spends ${runs}.`,
    ...reachOf({ trials, candidates: decidable.length, policy, earlyStop }),
    ...new Set(descriptive),
  ];
}

/** What `trials` of each variant can detect, a sentence each. */
export function reachOf(plan: Plan): string[] {
  const key = JSON.stringify(plan);
  const reach = reaches.get(key) ?? findReach(plan);
  reaches.set(key, reach);
  return reach;
}

/** The Builder asks again at each keystroke, and an answer takes thousands of climbs. */
const reaches = new Map<string, string[]>();

function findReach(plan: Plan): string[] {
  const { trials } = plan;
  const { metric, minimumMatchedPairs, marginPoints } = { ...DEFAULT_POLICY, ...plan.policy };
  if (trials < minimumMatchedPairs) {
    return [`A verdict needs at least ${minimumMatchedPairs} trials of each variant.`];
  }
  const advice = "One request shows only large effects; a suite is the way to small ones.";
  const table = statusTable(plan);
  const subject = `With ${countOf(trials, "trial")} each`;
  if (metric === "cheaper") {
    const best = enumerate({ baseline: 1, candidate: 1 }, table).accept;
    const loss = `a loss of ${points(marginPoints)} in pass rate`;
    const finding = best > 0.5 ? "can be ruled out if" : "cannot be ruled out even if";
    return [`${subject}, ${loss} ${finding} both always pass.`, advice];
  }
  const around = (gap: number) => ({ baseline: 0.5 - gap / 2, candidate: 0.5 + gap / 2 });
  const gaps = Array.from({ length: 10 }, (_, step) => (step + 1) / 10);
  const gap = gaps.find((each) => enumerate(around(each), table).accept >= 0.8);
  if (!gap) return [`${subject}, no difference is large enough to be detected.`, advice];
  const { baseline, candidate } = around(gap);
  const example = `pass rates of ${percent(baseline)} and ${percent(candidate)}`;
  const chance = percent(enumerate(around(gap), table).accept);
  const finer = metric === "score" ? ["Scores that vary little show smaller gaps."] : [];
  return [`${subject}, it tells ${example} apart ${chance} of the time.`, ...finer, advice];
}

/** The status at each look, by the number of trials less one and the passes of each variant. */
type StatusTable = ((passes: Sides<number>) => Status)[];

function statusTable({ trials, candidates = 1, policy, earlyStop = true }: Plan): StatusTable {
  const rule = { policy: { ...DEFAULT_POLICY, ...policy }, levels: comparisonLevels(candidates) };
  return Array.from({ length: trials }, (_, index) => {
    const size = index + 1;
    if (!earlyStop && size < trials) return () => "insufficient_evidence";
    const known: Status[] = [];
    return (passes) =>
      (known[passes.baseline * (size + 1) + passes.candidate] ??= statusOf(passes, size, rule));
  });
}

/** Under `cheaper` the candidate is taken to cost half as much, so that the pass rates decide. */
function statusOf(passes: Sides<number>, size: number, rule: Rule): Status {
  const trial = (passed: boolean, costUsd: number): Trial => ({
    classification: passed ? "passed" : "failed",
    score: passed ? 100 : 0,
    metrics: rule.policy.metric === "cheaper" ? { costUsd } : {},
  });
  const rounds = [];
  for (let index = 0; index < size; index++) {
    rounds.push({
      baseline: trial(index < passes.baseline, 2),
      candidate: trial(index < passes.candidate, 1),
    });
  }
  return STATUS_AT[climb([stratumOf(rounds)], rule)];
}

/** Carries the chance of each pair of counts from look to look, until a look decides it. */
function enumerate(rates: Sides<number>, table: StatusTable): Power {
  const result = { accept: 0, reject: 0, meanTrials: 0 };
  const width = table.length + 1;
  let undecided = [1];
  for (const statusAt of table) {
    result.meanTrials += sum(undecided);
    const next = afterTrial(afterTrial(undecided, rates.baseline, width), rates.candidate, 1);
    undecided = next.map((chance, cell) => {
      if (chance === 0) return 0;
      const status = statusAt({ baseline: Math.floor(cell / width), candidate: cell % width });
      if (status !== "accept" && status !== "reject") return chance;
      result[status] += chance;
      return 0;
    });
  }
  return result;
}

/** `chances` is a grid laid out row by row, in which a pass moves `stride` cells on. */
function afterTrial(chances: number[], passRate: number, stride: number): number[] {
  const padding = new Array<number>(stride).fill(0);
  const [failed, passed] = [chances.concat(padding), padding.concat(chances)];
  return failed.map((chance, cell) => (1 - passRate) * chance + passRate * (passed[cell] ?? 0));
}
