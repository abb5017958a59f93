// In a real VS Code: how long the Comparisons view takes to open, and how long the extension host
// ever stalls while a comparison runs or a session is replayed.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builderOf } from "../editor/rig/builder";
import { openEditor, type Editor } from "../editor/rig/editor";
import { prepareRig, type Rig } from "../editor/rig/package";
import { compareFromCli, REQUEST, sampleAgent, sampleRepository } from "../editor/rig/sample";
import { workbenchOf } from "../editor/rig/workbench";
import { folderWith, writeFiles } from "../support/repository";
import { timed, type Figure, type Size } from "./figure";
import { sessionLines } from "./session";
import { STOPWATCH, stopwatchOf } from "./stopwatch";

const SIZES = {
  small: { comparisons: 50, files: 200, calls: 20, sessions: 200, megabytes: 2 },
  usual: { comparisons: 500, files: 2000, calls: 200, sessions: 2000, megabytes: 20 },
  large: { comparisons: 5000, files: 20_000, calls: 2000, sessions: 20_000, megabytes: 200 },
};

export async function measure(size: Size): Promise<Figure[]> {
  const rig = await prepareRig(folderWith());
  const figures = [];
  for (const work of [opening, stalling, replaying]) figures.push(await work(rig, SIZES[size]));
  return figures;
}

async function opening(rig: Rig, { comparisons }): Promise<Figure> {
  const { root } = sampleRepository();
  const id = await compareFromCli(root, sampleAgent().argv);
  const experiments = join(root, ".git/forkpoint/experiments");
  const log = readFileSync(join(experiments, id, "events.jsonl"), "utf8");
  const editor = await openEditor({ rig, folder: root });
  const timeWith = async (count: number) => {
    for (let copy = 1; copy < count; copy++) {
      writeFiles(experiments, { [`c${copy}/events.jsonl`]: log.replaceAll(id, `c${copy}`) });
    }
    const times = [];
    for (let round = 0; round < 3; round++) times.push(await timeToOpen(editor));
    return times.sort((a, b) => a - b)[1];
  };
  try {
    await editor.showComparisons();
    const baseline = await timeWith(5);
    const ours = await timeWith(comparisons);
    const work = `Open Source Control in a new window, ${comparisons} comparisons`;
    return { work, unit: "ms", ours, baseline, baselineName: "the same with 5" };
  } finally {
    await editor.close();
  }
}

/** From the click to the first row, the extension's activation included. */
async function timeToOpen(editor: Editor) {
  await editor.command("View: Show Explorer");
  await editor.reload();
  await sleep(5000);
  const tab = editor.page.getByRole("tab", { name: /^Source Control/ });
  return timed(async () => {
    await tab.click();
    await editor.page.waitForFunction((text) => document.body.innerText.includes(text), REQUEST);
  });
}

async function stalling(rig: Rig, { files, calls }): Promise<Figure> {
  const paths = Array.from({ length: files }, (_, index) => `src/${index % 50}/${index}.js`);
  const { root } = sampleRepository(Object.fromEntries(paths.map((path) => [path, `// ${path}`])));
  const { argv } = sampleAgent(paths.slice(0, calls).map((read) => ({ read })));
  const editor = await openEditor({ rig, folder: root, agent: argv, companion: STOPWATCH });
  const longestStall = stopwatchOf(editor);
  try {
    const builder = builderOf(editor);
    await editor.showComparisons();
    await editor.command("Compare: New Comparison");
    await builder.ready();
    await builder.field("Request").fill(REQUEST);
    await builder.choose("Candidate model", "large");
    await sleep(5000);
    await longestStall();
    const duration = await timed(async () => {
      await builder.lock.click();
      await editor.panel.getByRole("tab", { name: "Trace" }).click();
      await editor.row(`${REQUEST}, Accept`).waitFor({ timeout: 600_000 });
    });
    const ours = await longestStall();
    await sleep(duration);
    const work = `Longest stall of the extension host: 2 × 5 trials, ${files} files, ${calls} calls`;
    const baselineName = "the idle host, for as long";
    return { work, unit: "ms", ours, baseline: await longestStall(), baselineName };
  } finally {
    await editor.close();
  }
}

/** Lists many sessions, replays a long one that has a command of 10 MB, and selects that call. */
async function replaying(rig: Rig, { sessions, megabytes }): Promise<Figure> {
  const { root } = sampleRepository();
  const home = folderWith();
  const folder = join(home, ".claude/projects/shop");
  const short = [...sessionLines(root, 20_000, 1000)].join("");
  for (let index = 1; index < sessions; index++) writeFiles(folder, { [`${index}.jsonl`]: short });
  const lines = [...sessionLines(root, megabytes * 1e6, 4000)];
  lines[0] = lines[0].replace("Fix the total", "Rewrite everything");
  lines[3] = lines[3].replace("rg -n total1 src", `echo ${"a long line\\n".repeat(800_000)}`);
  writeFileSync(join(folder, "long.jsonl"), lines.join(""));

  const agent = sampleAgent().argv;
  const editor = await openEditor({ rig, folder: root, agent, home, companion: STOPWATCH });
  editor.page.setDefaultTimeout(600_000);
  try {
    const [builder, longestStall] = [builderOf(editor), stopwatchOf(editor)];
    await editor.command("Compare: New Comparison");
    await builder.ready();
    await sleep(5000);
    await longestStall();
    const duration = await timed(async () => {
      await editor.panel.getByRole("radio", { name: "Historical Replay" }).click();
      await builder.field("Filter sessions").fill("Rewrite");
      await builder.button(/^Rewrite everything/).click();
      await builder.choose("Candidate model", "large");
      await builder.choose("Trials per run", "1");
      await builder.button("Lock Replay and Run").click();
      const workbench = workbenchOf(editor);
      await workbench.show("Trace");
      await workbench.card("Reference").getByRole("button", { name: "Put on the left" }).click();
      await workbench.call("left", "a long line").click();
      await editor.panel.locator(".body").first().waitFor();
      await editor.panel.locator(".headers .codicon-loading").first().waitFor({ state: "hidden" });
    });
    const ours = await longestStall();
    await sleep(duration);
    const work = `Longest stall of the extension host: replaying ${megabytes} MB, one of ${sessions} sessions`;
    const baselineName = "the idle host, for as long";
    return { work, unit: "ms", ours, baseline: await longestStall(), baselineName };
  } finally {
    await editor.close();
  }
}
