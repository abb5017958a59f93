// Opening, scrolling and selecting in two long traces against two of 500 calls, in the real editor.
// Times are taken inside the page, from the input to the frame that shows its effect.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { callFactsOf } from "../../src/trace/canonical";
import { openEditor, type Editor } from "../editor/rig/editor";
import { prepareRig } from "../editor/rig/package";
import { compareFromCli, sampleAgent, sampleRepository } from "../editor/rig/sample";
import { showOnOpen, workbenchOf } from "../editor/rig/workbench";
import { forkpoint } from "../support/cli";
import { seeded } from "../support/random";
import { folderWith } from "../support/repository";
import { randomLine, rawCall, varied } from "../trace/calls";
import type { Figure, Size } from "./figure";
import { STOPWATCH, stopwatchOf } from "./stopwatch";

const CALLS = { small: 1000, usual: 5000, large: 50_000 };
const BASELINE_CALLS = 500;
const REPEATS = 3;
const OUTPUT = "a line of output\n".repeat(30);

const WORKS = {
  open: "Opening",
  scrollEarly: "Scrolling at once in",
  selectEarly: "Selecting at once in",
  scroll: "Scrolling",
  select: "Selecting in",
  settle: "Loading and aligning all of",
  stall: "Longest host stall with",
};

export async function measure(size: Size): Promise<Figure[]> {
  // The first trial warms the page up. After it, short and long traces take turns.
  const counts = [BASELINE_CALLS, ...Array(REPEATS).fill([BASELINE_CALLS, CALLS[size]]).flat()];
  const folder = await comparisonWith(counts);
  const rig = await prepareRig(folderWith());
  const editor = await openEditor({ rig, folder, companion: STOPWATCH });
  try {
    await workbenchOf(editor).show("Trace");
    await useTrial(editor, 1);
    const longestStall = stopwatchOf(editor);
    await longestStall();
    const samples = [];
    for (let trial = 2; trial <= counts.length; trial++) {
      samples.push({ ...(await useTrial(editor, trial)), stall: await longestStall() });
    }
    const figureOf = (key: string, turn: number) => {
      const values = samples.filter((_, at) => at % 2 === turn).map((sample) => sample[key]);
      return values.sort((a, b) => a - b)[key === "stall" ? REPEATS - 1 : REPEATS >> 1];
    };
    return Object.entries(WORKS).map(([key, work]) => ({
      work: `${work} 2 × ${CALLS[size].toLocaleString("en")} calls`,
      unit: "ms",
      ours: figureOf(key, 1),
      baseline: figureOf(key, 0),
      baselineName: `the same with 2 × ${BASELINE_CALLS}`,
    }));
  } finally {
    await editor.close();
  }
}

/** A real comparison, whose trajectories are then replaced by ones of these lengths. */
async function comparisonWith(counts: number[]) {
  const { root } = sampleRepository();
  const flags = ["--trials", String(counts.length), "--no-early-stop"];
  const experimentId = await compareFromCli(root, sampleAgent().argv, ...flags);
  const { json } = await forkpoint(root, "show", experimentId, "--json");
  const random = seeded(1);
  counts.forEach((count, index) => {
    const lines = Array.from({ length: count }, () => randomLine(random, 300));
    for (const { laneId, trial, artifactDirectory } of json.trials) {
      if (trial !== index + 1) continue;
      const own = laneId === "baseline" ? lines : varied(lines, 0.2, random, 300);
      const path = join(root, ".git/forkpoint", artifactDirectory, "trajectory.jsonl");
      writeFileSync(path, trajectoryOf([`Read trial-${trial}`, ...own]));
    }
  });
  showOnOpen(root, experimentId);
  return root;
}

function trajectoryOf(lines: string[]) {
  const roots = {};
  const events = lines.flatMap((line, index) => {
    const [, toolName, argument] = /^(\S+) ?(.*)$/.exec(line);
    const toolCallId = `call-${index}`;
    return [
      { type: "tool-call-started", toolCallId, ...callFactsOf(rawCall(toolName, argument), roots) },
      { type: "tool-call-result", toolCallId, content: OUTPUT, isError: false },
    ];
  });
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

/** Opens a trial of both runs, and scrolls and selects in it: at once, and after it has settled. */
function useTrial({ panel }: Editor, trial: number) {
  return panel.locator("body").evaluate(async (body, trial) => {
    const all = (selector: string) => [...body.querySelectorAll<HTMLElement>(selector)];
    const list = () => all(".virtual-list")[0];
    const press = (key: string) =>
      list().dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const timeUntil = async (act: () => unknown, isShown: () => boolean) => {
      const start = performance.now();
      await act();
      do await new Promise(requestAnimationFrame);
      while (!isShown());
      return performance.now() - start;
    };
    const meanOf = async (work: (step: number) => Promise<number>) => {
      let total = 0;
      for (let step = 1; step <= 20; step++) total += await work(step);
      return total / 20;
    };
    const scroll = () =>
      meanOf((step) => {
        const place = Math.floor(((step * 0.37) % 1) * (list().scrollHeight / 24 - 1));
        const isShown = () => all(`[aria-posinset="${place + 1}"]`).length > 0;
        return timeUntil(() => list().scrollTo(0, place * 24), isShown);
      });
    const select = () =>
      meanOf(() => {
        const facts = () =>
          all(".details .facts")
            .map(({ textContent }) => textContent)
            .join();
        const before = facts();
        return timeUntil(
          () => press("PageDown"),
          () => facts() !== before && all(".body").length > 0,
        );
      });

    if (list()) press("Escape");
    list()?.scrollTo(0, 0);
    await timeUntil(
      () => undefined,
      () => all(".inspector").length === 0,
    );
    const start = performance.now();
    const open = await timeUntil(
      async () => {
        for (const radio of all(`.card [aria-label^="Trial ${trial}:"]`)) await radio.click();
      },
      () => all(".cell code").filter((code) => code.textContent === `trial-${trial}`).length === 2,
    );
    const settled = timeUntil(
      () => undefined,
      () => all(".headers .codicon-loading").length === 0,
    );
    const settle = settled.then(() => performance.now() - start);
    const [scrollEarly, selectEarly] = [await scroll(), await select()];
    await settle;
    press("Home");
    return {
      open,
      scrollEarly,
      selectEarly,
      settle: await settle,
      scroll: await scroll(),
      select: await select(),
    };
  }, trial);
}
