// Prints the tables of docs/verdicts.md, from the product's own decision code.
import { power } from "../../src/evidence/power";
import {
  difficulties,
  passing,
  SCORES,
  scoring,
  simulateRequest,
  simulateSuite,
} from "../evidence/simulation";

const RUNS = 10_000;
const RATES = Array.from({ length: 101 }, (_, percent) => percent / 100);
const ANY_LOOK = { trials: 20, policy: { minimumMatchedPairs: 2 } };

export function print() {
  table(
    ["Contrasts", "Wrong `accept`, each", "Any of them, at most"],
    [1, 2, 5, 8].map((candidates) => {
      const errors = RATES.map(
        (rate) => power({ baseline: rate, candidate: rate, candidates, ...ANY_LOOK }).accept,
      );
      const worst = Math.max(...errors);
      return [candidates, share(worst, 2), share(worst * candidates, 2)];
    }),
  );

  const caps = [5, 10, 20];
  const rates = [
    [0.5, 0.5],
    [0.5, 0.7],
    [0.5, 0.9],
    [0.3, 0.8],
    [0.1, 0.9],
  ];
  table(
    ["True pass rates", ...caps.map((cap) => `Cap of ${cap}`), "Mean trials at 20"],
    rates.map(([baseline, candidate]) => {
      const odds = caps.map((trials) => power({ baseline, candidate, trials }));
      const name = `${share(baseline, 0)} and ${share(candidate, 0)}`;
      return [name, ...odds.map(({ accept }) => share(accept)), odds[2].meanTrials.toFixed(1)];
    }),
  );

  table(
    ["Simulated case", "`accept`", "`reject`"],
    Object.entries(simulations()).map(([name, odds]) => [
      name,
      share(odds.accept),
      share(odds.reject),
    ]),
  );
}

function simulations() {
  const cheaper = { metric: "cheaper" };
  const request = (baseline, candidate, policy) =>
    simulateRequest(baseline, candidate, policy, RUNS);
  const suite = (rates, variantsAt, options) =>
    simulateSuite(rates.map(variantsAt), { trials: 10, runs: RUNS, ...options });
  const mixed = difficulties(10);
  const scores = Object.entries(SCORES).map(([name, draw]) => [
    `Score, identical, ${name}`,
    request(scoring(draw), scoring(draw), { metric: "score" }),
  ]);
  return {
    ...Object.fromEntries(scores),
    "Cheaper, identical": request(passing(0.5, 1), passing(0.5, 1), cheaper),
    "Cheaper, half the cost, 80% against 60%": request(passing(0.8, 2), passing(0.6, 1), cheaper),
    "Cheaper, half the cost, both 80%": request(passing(0.8, 2), passing(0.8, 1), cheaper),
    "Cheaper, half the cost, both 100%": request(passing(1, 2), passing(1, 1), cheaper),
    "Suite, identical, looked at after every task": suite(
      mixed,
      (rate) => [passing(rate), passing(rate)],
      { peek: true },
    ),
    "Suite, 20 points better": suite(
      difficulties(10, 0.1, 0.7),
      (rate) => [passing(rate), passing(rate + 0.2)],
      {},
    ),
    "Suite, half the cost, equal pass rates": suite(
      mixed,
      (rate) => [passing(rate, 2), passing(rate, 1)],
      { policy: cheaper },
    ),
    "Suite, half the cost, 20 points worse": suite(
      difficulties(10, 0.3, 0.9),
      (rate) => [passing(rate, 2), passing(rate - 0.2, 1)],
      { policy: cheaper },
    ),
  };
}

function share(value: number, decimals = 1) {
  return `${(100 * value).toFixed(decimals)}%`;
}

function table(headings: string[], rows: unknown[][]) {
  const rule = headings.map((_, index) => (index === 0 ? "---" : "--:"));
  console.log(`${[headings, rule, ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}\n`);
}
