import { expect, test } from "vitest";
import { orderOf } from "../../src/runner/schedule";

function order(seed, ...trials) {
  const lanes = trials.map((count, index) => ({
    id: "abc"[index],
    origin: "execute",
    trials: count,
  }));
  return orderOf({ seed, lanes }).map(({ lane, trial }) => `${lane.id}${trial}`);
}

test("every round is whole before the next begins, also when runs have unequal trials", () => {
  const slots = order(7, 3, 1, 2);
  expect(slots.map((slot) => slot[1]).join("")).toBe("111223");
  expect(slots.toSorted()).toEqual(["a1", "a2", "a3", "b1", "c1", "c2"]);
});

test("the seed fixes the order, and more trials only extend it", () => {
  expect(order(7, 20, 20).slice(0, 10)).toEqual(order(7, 5, 5));
  expect(order(8, 20, 20)).not.toEqual(order(7, 20, 20));
});

test("neither run goes first more often", () => {
  const firsts = Array.from({ length: 1000 }, (_, seed) => order(seed, 1, 1)[0]);
  expect(firsts.filter((slot) => slot === "a1").length / 1000).toBeCloseTo(0.5, 1);
});
