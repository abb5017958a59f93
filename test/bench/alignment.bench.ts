// Aligning two runs, against the plain table, and what a very long alignment asks of a view.
import { stringify } from "safe-stable-stringify";
import { align, alignInSteps } from "../../src/trace/align";
import type { Call } from "../../src/trace/trace";
import { seeded } from "../support/random";
import { bestWeight, callsOf, randomLine, varied, weightOf, WEIGHTS } from "../trace/calls";
import { timed, type Figure, type Size } from "./figure";

const CALLS = { small: 500, usual: 2000, large: 20_000 };
const LONG = { small: 5000, usual: 50_000, large: 50_000 };
/** The table's time is proportional to its rows, so past this many it is scaled up from a sample. */
const SAMPLED_CELLS = 4_000_000;

export async function measure(size: Size): Promise<Figure[]> {
  const count = CALLS[size];
  const [left, right] = runs(count, 0.5);
  let weight = 0;
  const ours = await timed(() => {
    weight = align(left, right).reduce((sum, { relation }) => sum + WEIGHTS[relation], 0);
  });
  if (weight !== bestWeight(left, right, weightOf))
    throw new Error("The alignment is not optimal.");
  const work = `Aligning ${count} × ${count} calls`;
  return [
    { work, unit: "ms", ours, ...(await table(left, right, byContent, "call objects")) },
    { work, unit: "ms", ours, ...(await table(left, right, weightOf, "prepared keys")) },
    ...(await long(LONG[size], 0.1, "alike")),
    ...(await long(LONG[size], 1, "unlike")),
  ];
}

function runs(count: number, differing: number) {
  const random = seeded(1);
  const lines = Array.from({ length: count }, () => randomLine(random, 400));
  const others =
    differing < 1
      ? varied(lines, differing, random, 400)
      : lines.map(() => randomLine(random, 400));
  return [lines, others].map((run) => run.flatMap((line) => callsOf(line)));
}

/** Works out each call's arguments in every cell, as a table over call objects does. */
function byContent(a: Call, b: Call) {
  const contentOf = ({ kind, resource, command, editedPaths }: Call) =>
    stringify({ kind, resource, command, editedPaths });
  return contentOf(a) === contentOf(b)
    ? weightOf(a, b)
    : Math.min(weightOf(a, b), WEIGHTS["same-resource"]);
}

async function table(left: Call[], right: Call[], weigh: typeof weightOf, compared: string) {
  const rows = left.slice(0, Math.ceil((1.1 * SAMPLED_CELLS) / right.length));
  const time = await timed(() => bestWeight(rows, right, weigh));
  const scaled = rows.length < left.length ? `, scaled from ${rows.length} rows` : "";
  return {
    baseline: (time * left.length) / rows.length,
    baselineName: `a table that compares ${compared}${scaled}`,
  };
}

async function long(count: number, differing: number, name: string): Promise<Figure[]> {
  const [left, right] = runs(count, differing);
  const before = process.memoryUsage().arrayBuffers;
  const steps = alignInSteps(left, right);
  let [total, longest, memory, isDone] = [0, 0, 0, false];
  while (!isDone) {
    const time = await timed(() => (isDone = steps.next().done ?? false));
    total += time;
    longest = Math.max(longest, time);
    memory = Math.max(memory, process.memoryUsage().arrayBuffers - before);
  }
  const work = `${count} × ${count} ${name} calls`;
  return [
    {
      work: `Aligning ${work}`,
      unit: "ms",
      ours: total,
      ...(await table(left, right, weightOf, "prepared keys")),
    },
    {
      work: `Longest step for ${work}`,
      unit: "ms",
      ours: longest,
      baseline: total,
      baselineName: "aligning in one step",
    },
    {
      work: `Table memory for ${work}`,
      unit: "MB",
      ours: memory / 1e6,
      baseline: (left.length * right.length) / 1e6,
      baselineName: "a byte per cell (computed)",
    },
  ];
}
