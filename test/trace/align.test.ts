import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { align, alignInSteps, chainOf, relationCounts, rowsOf } from "../../src/trace/align";
import type { Call } from "../../src/trace/trace";
import { seeded } from "../support/random";
import { bestWeight, callsOf, randomLine, varied, weightOf, WEIGHTS } from "./calls";

function expectOptimal(left: Call[], right: Call[]) {
  const pairs = align(left, right);
  const inOrder = pairs.every(
    (pair, index) =>
      index === 0 || (pair.left > pairs[index - 1].left && pair.right > pairs[index - 1].right),
  );
  const weights = pairs.map(({ relation }) => WEIGHTS[relation]);
  expect(inOrder).toBe(true);
  expect(weights).toEqual(pairs.map((pair) => weightOf(left[pair.left], right[pair.right])));
  expect(weights.reduce((sum, weight) => sum + weight, 0)).toBe(bestWeight(left, right, weightOf));
}

describe("align", () => {
  it("labels each pair with its strongest relation", () => {
    const left = callsOf("Read a.js", "Edit b.js one", "Bash npm test", "Grep x");
    const right = callsOf("Bash cat a.js", "Edit b.js two", "Bash npm run lint", "Tool");
    expect(align(left, right).map(({ relation }) => relation)).toEqual([
      "exact",
      "same-resource",
      "same-tool",
    ]);
  });

  it("gives a repeated call one counterpart, the earliest", () => {
    expect(align(callsOf("Read a.js"), callsOf("Read a.js", "Read a.js"))).toEqual([
      { left: 0, right: 0, relation: "exact" },
    ]);
  });

  it("does not take a search pattern for a file of that name", () => {
    expect(align(callsOf("Grep test"), callsOf("Read test"))).toEqual([]);
  });

  it("is one-to-one, in order and as heavy as the plain table's best", () => {
    const length = fc.integer({ min: 0, max: 140 });
    fc.assert(
      fc.property(
        fc.nat(),
        length,
        length,
        fc.integer({ min: 1, max: 30 }),
        (seed, n, m, files) => {
          const random = seeded(seed);
          const run = (count: number) =>
            callsOf(...Array.from({ length: count }, () => randomLine(random, files)));
          expectOptimal(run(n), run(m));
        },
      ),
      { seed: 7, numRuns: 400 },
    );
  });

  const random = seeded(11);
  const lines = (count: number) => Array.from({ length: count }, () => randomLine(random, 300));
  const base = lines(1200);
  it.each([
    ["alike", base, varied(base, 0.1, random, 300)],
    ["half alike", base, varied(base, 0.6, random, 300)],
    ["unrelated", base, lines(1100)],
    ["alike far from the diagonal", [...lines(500), ...base], [...base, ...lines(500)]],
    [
      "alike at the band's edge",
      [...base, ...Array(257).fill("X")],
      [...Array(257).fill("Y"), ...base],
    ],
    ["much longer on the left", base, varied(base.slice(700, 1000), 0.1, random, 300)],
    ["much longer on the right", varied(base.slice(100, 500), 0.1, random, 300), base],
  ])("stays optimal for long runs that are %s", (_name, left, right) => {
    expectOptimal(callsOf(...left), callsOf(...right));
  });

  it("yields while it works, and ignores calls that arrive meanwhile", () => {
    const left = callsOf(...lines(5000));
    const steps = alignInSteps(left, left);
    let step = steps.next();
    expect(step.done).toBe(false);
    left.push(...callsOf("Read late.js"));
    while (!step.done) step = steps.next();
    expect(step.value).toHaveLength(5000);
  });
});

describe("views of an alignment", () => {
  const left = callsOf("Read a.js", "Grep x", "Edit a.js", "Bash npm test");
  const right = callsOf("Read a.js", "Tool", "Edit a.js", "Bash npm test", "Read b.js");
  const pairs = align(left, right);

  it("shows every call in one row", () => {
    const rows = rowsOf(pairs, 4, 5);
    expect(rows.map((row) => `${row.left ?? "-"}${row.right ?? "-"}`)).toEqual([
      "00",
      "1-",
      "-1",
      "22",
      "33",
      "-4",
    ]);
    expect(relationCounts(rows)).toEqual({ exact: 3, "same-resource": 0, "same-tool": 0, none: 3 });
  });

  it("relates neighbours only where they are paired with each other", () => {
    expect(chainOf(pairs, { left: 2, right: 2 }, 4, 5)).toEqual([
      { position: "previous", left: 1, right: 1, relation: "none" },
      { position: "selected", left: 2, right: 2, relation: "exact" },
      { position: "next", left: 3, right: 3, relation: "exact" },
    ]);
    expect(chainOf(pairs, { right: 4 }, 4, 5).map((link) => [link.left, link.right])).toEqual([
      [undefined, 3],
      [undefined, 4],
      [undefined, undefined],
    ]);
  });
});
