// What a number of trials can detect, by exact enumeration of every outcome through the ladder.
import { attributionOf } from "./attribution";
import { freshLanes, type Definition } from "./definition";
import { climb, STATUS_AT, type Rule, type Status } from "./ladder";
import { countOf, percent, points } from "./phrases";
import { DEFAULT_POLICY, type DecisionPolicy } from "./policy";
import { stratumOf, type Sides } from "./rounds";
import { levelsAfter } from "./stats/boundary";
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

/** By the number of trials less one, then by the passes of the baseline and of the candidate. */
type StatusTable = Status[][][];

/** The Builder asks again at each keystroke, and a table takes thousands of climbs. */
const tables = new Map<string, StatusTable>();

function statusTable({ trials, candidates = 1, policy, earlyStop = true }: Plan): StatusTable {
  const rule = { policy: { ...DEFAULT_POLICY, ...policy }, family: candidates, levelsAfter };
  const key = JSON.stringify([rule.policy, rule.family]);
  const table = tables.get(key) ?? [];
  tables.set(key, table);
  while (table.length < trials) {
    const size = table.length + 1;
    const counts = Array.from({ length: size + 1 }, (_, passes) => passes);
    table.push(
      counts.map((baseline) =>
        counts.map((candidate) => statusOf({ baseline, candidate }, size, rule)),
      ),
    );
  }
  return table
    .slice(0, trials)
    .map((look, index) => (earlyStop || index === trials - 1 ? look : []));
}

/** Under `cheaper` the candidate is taken to cost half as much, so that the pass rates decide. */
function statusOf(passes: Sides<number>, size: number, rule: Rule): Status {
  const trial = (passed: boolean, costUsd: number): Trial => ({
    classification: passed ? "passed" : "failed",
    score: passed ? 100 : 0,
    metrics: rule.policy.metric === "cheaper" ? { costUsd } : {},
  });
  const rounds = Array.from({ length: size }, (_, index) => ({
    baseline: trial(index < passes.baseline, 2),
    candidate: trial(index < passes.candidate, 1),
  }));
  return STATUS_AT[climb([stratumOf(rounds)], rule)];
}

/** Carries the chance of each pair of counts from look to look, until a look decides it. */
function enumerate(rates: Sides<number>, table: StatusTable): Power {
  const result = { accept: 0, reject: 0, meanTrials: 0 };
  let undecided = [[1]];
  for (const [index, look] of table.entries()) {
    const before = undecided;
    const from = (baseline: number, candidate: number) =>
      (1 - rates.candidate) * (before[baseline]?.[candidate] ?? 0) +
      rates.candidate * (before[baseline]?.[candidate - 1] ?? 0);
    result.meanTrials += sum(before.map(sum));
    undecided = Array.from({ length: index + 2 }, (_, baseline) =>
      Array.from({ length: index + 2 }, (_, candidate) => {
        const chance =
          (1 - rates.baseline) * from(baseline, candidate) +
          rates.baseline * from(baseline - 1, candidate);
        const status = look[baseline]?.[candidate];
        if (status !== "accept" && status !== "reject") return chance;
        result[status] += chance;
        return 0;
      }),
    );
  }
  return result;
}
