import { describe, expect, test } from "vitest";
import { suiteVerdictOf } from "../../src/evidence/suite-verdict";
import { comparisonOf, lane, using } from "./comparisons";
import { difficulties, passing, simulateSuite } from "./simulation";

function tasksOf(outcomes, options = {}) {
  return outcomes.map(([baseline, candidate, own], index) => {
    const suite = { runId: "s1", taskId: `task-${index}` };
    const settings = { trials: baseline.length, suite, ...options, ...own };
    return { taskId: suite.taskId, comparison: comparisonOf({ baseline, candidate }, settings) };
  });
}
const verdict = (outcomes, options?) => suiteVerdictOf(tasksOf(outcomes, options)).contrasts[0];

describe("by seeded simulation", () => {
  test.each([
    [10, 10],
    [3, 5],
    [20, 1],
    [8, 2],
  ])(
    "identical variants over %i tasks of %i trials err at most 5% of the time",
    (tasks, trials) => {
      const variants = difficulties(tasks).map((rate) => [passing(rate), passing(rate)]);
      const { accept, reject } = simulateSuite(variants, { trials, peek: true, runs: 1500 });
      expect(Math.max(accept, reject)).toBeLessThanOrEqual(0.05);
    },
  );

  const cheaper = { trials: 10, policy: { metric: "cheaper" }, runs: 500 };
  test.each([
    [0.1, 0.9],
    [0.3, 0.7],
    [0, 1],
  ])("half the cost at equal pass rates of %d to %d is accepted 80% of the time", (low, high) => {
    const variants = difficulties(10, low, high).map((rate, index) =>
      [2, 1].map((cost) => passing(rate, cost * (index + 1))),
    );
    expect(simulateSuite(variants, cheaper).accept).toBeGreaterThanOrEqual(0.8);
  });

  test.each([
    ["on every task", () => 0.2],
    ["on half the tasks", (index) => 0.4 * (index % 2)],
  ])("half the cost seldom hides a loss of the whole margin %s", (_, lossAt) => {
    const variants = difficulties(10, 0.4, 1).map((rate, index) => [
      passing(rate, 2),
      passing(rate - lossAt(index), 1),
    ]);
    expect(simulateSuite(variants, cheaper).accept).toBeLessThanOrEqual(0.05);
  });
});

describe("a suite's verdict", () => {
  const steady = Array(8).fill(["PFFF", "PPFP"]);

  test("covers tasks like these when the gain shows from task to task", () => {
    expect(verdict(steady)).toMatchObject({ status: "accept", scope: "tasks-like-these" });
  });

  test("covers only these tasks when one of them makes the whole gain", () => {
    expect(verdict([["FFFFFFFF", "PPPPPPPP"], ...Array(5).fill(["PPPP", "PPPP"])])).toMatchObject({
      status: "accept",
      scope: "these-tasks",
      reason: expect.stringContaining("covers the 6 tasks run here"),
    });
  });

  test("needs more evidence while a task is unfinished", () => {
    const four = steady.slice(4);
    expect(verdict(four).status).toBe("accept");
    expect(verdict([...four, ["R---", "----"]])).toMatchObject({
      status: "insufficient_evidence",
      reason: expect.stringContaining("1 task unfinished"),
    });
  });

  test("leaves out a task at whose checkpoint the variants are one", () => {
    const lanes = ["baseline", "candidate"].map((id) => lane(id, { model: "m", trials: 4 }));
    expect(verdict([["PPPP", "FFFF", { lanes }], ...steady])).toMatchObject({
      treatment: "Model · baseline vs candidate",
      reason: expect.stringMatching(/24 of 32 trials.*leaves out 1 task/),
    });
  });

  test("gives no accept for a saving on tasks that show only that nothing broke", () => {
    const task = [2, 1].map((costUsd) => using("PPPPP", { costUsd }));
    const options = { policy: { metric: "cheaper" } };
    expect(verdict(Array(6).fill(task), options).status).toBe("accept");
    expect(verdict(Array(6).fill(task), { ...options, passesUntouched: true }).status).toBe(
      "insufficient_evidence",
    );
  });

  test("puts regressions first, whatever the order of the tasks", () => {
    const tasks = tasksOf([
      ["FF", "PP"],
      ["EE", "EE"],
      ["PP", "PF"],
      ["FF", "FF"],
      ["PP", "FF"],
    ]);
    const result = suiteVerdictOf(tasks);
    expect(result.grid.map(({ taskId, trend, cells }) => [taskId, trend, cells[1].change])).toEqual(
      [
        ["task-4", "worse", -100],
        ["task-2", "worse", -50],
        ["task-3", "level", 0],
        ["task-0", "better", 100],
        ["task-1", undefined, undefined],
      ],
    );
    expect(suiteVerdictOf(tasks.toReversed())).toEqual(result);
  });
});
