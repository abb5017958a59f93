// What Forkpoint adds around an agent that answers at once, through the command line and the editor.
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { builderOf } from "../editor/rig/builder";
import { openEditor } from "../editor/rig/editor";
import { prepareRig } from "../editor/rig/package";
import { promptsOf, scriptedAgent } from "../support/agent";
import { forkpoint, startForkpoint } from "../support/cli";
import { comparing, SOLVES } from "../support/comparison";
import { folderWith, gitIn, writeFiles } from "../support/repository";
import { timed, type Figure, type Size } from "./figure";
import { largeRepository } from "./repository";
import { STOPWATCH, stopwatchOf } from "./stopwatch";

const FILES = { small: 200, usual: 20_000, large: 200_000 };
const TRIALS = 10;
const JOBS = 2;
const FLAGS = ["--trials", String(TRIALS), "--jobs", String(JOBS), "--no-early-stop"];
const NO_LIMIT = { timeout: 0 };

export async function measure(size: Size): Promise<Figure[]> {
  const { root } = largeRepository(FILES[size]);
  const files = `${FILES[size].toLocaleString("en")} files`;
  const cli = await afterRest(() => fromCli(root, SOLVES));
  const plain = await afterRest(() => plainWorktrees(root));
  const editor = await afterRest(() => fromEditor(root));
  const disk = await diskInUse(root);

  const timesOf = (front: string, { result, total, first }): Figure[] => [
    ...Object.entries({ "the result": result, "all is removed": total }).map(
      ([end, ours]): Figure => ({
        work: `2 × ${TRIALS} trials, ${JOBS} jobs, ${files}, ${front}, until ${end}`,
        unit: "ms",
        ours,
        baseline: plain.total,
        baselineName: "`git worktree add`, commit and remove per trial, in series, with no agent",
      }),
    ),
    {
      work: `Until the first agent has its prompt, ${files}, ${front}`,
      unit: "ms",
      ours: first,
      baseline: plain.checkout,
      baselineName: "one checkout (median)",
    },
  ];
  return [
    ...timesOf("command line", cli),
    ...timesOf("editor", editor),
    {
      work: `Longest stall of the extension host, from first use to the result, ${files}`,
      unit: "ms",
      ours: editor.stall,
      baseline: editor.idleStall,
      baselineName: "the idle host",
    },
    {
      work: `Most disk in use, ${files}`,
      unit: "MB",
      ours: disk.peak / 1000,
      baseline: (2 * TRIALS * disk.checkout) / 1000,
      baselineName: `a checkout per trial (${2 * TRIALS})`,
    },
  ];
}

/** The disk is still busy with what came before, and ext4 is slow to reuse what was just freed. */
async function afterRest<Value>(work: () => Promise<Value>) {
  execSync("sync");
  await sleep(6000);
  return work();
}

async function fromCli(root: string, steps, env = process.env) {
  const { agent, args } = comparing({ models: { a: steps, b: steps } }, ...FLAGS);
  const start = Date.now();
  const { child, finished } = startForkpoint(root, args, env);
  await Promise.race([once(child.stdout, "readable"), finished]);
  const result = Date.now() - start;
  const { json, stderr } = await finished;
  if (!isWhole(json)) throw new Error(stderr);
  return { result, total: Date.now() - start, first: promptsOf(agent)[0].at - start };
}

/** From the click on Lock and Run until the Workbench says Finished, and the status bar is clear. */
async function fromEditor(root: string) {
  const agent = scriptedAgent({ models: { a: SOLVES, b: SOLVES } });
  // VS Code's own git extension shares the host, and has work of its own in a large repository.
  const settings = { "forkpoint.jobs": JOBS, "git.enabled": false };
  const rig = await prepareRig(folderWith());
  const options = { rig, folder: root, agent: agent.argv, settings, companion: STOPWATCH };
  const editor = await openEditor(options);
  try {
    const [builder, longestStall] = [builderOf(editor), stopwatchOf(editor)];
    await sleep(10_000);
    await longestStall();
    await sleep(10_000);
    const idleStall = await longestStall();

    await editor.command("Compare: New Comparison");
    await builder.ready();
    await builder.field("Request").fill("Find the answer.");
    await builder.choose("Candidate model", "b");
    await builder.choose("Trials per run", String(TRIALS));
    await sleep(5000);
    const start = Date.now();
    await builder.lock.click();
    const progress = editor.statusBar.getByText("Comparing");
    await progress.waitFor(NO_LIMIT);
    await editor.panel.getByRole("tab", { name: "Trace" }).waitFor(NO_LIMIT);
    await editor.panel.locator("body").evaluate(async (body) => {
      while (!body.querySelector(".progress").textContent.startsWith("Finished"))
        await new Promise((resume) => setTimeout(resume, 50));
    });
    const result = Date.now() - start;
    const isOver = () => !document.querySelector(".statusbar").textContent.includes("Comparing");
    await editor.page.waitForFunction(isOver, undefined, { ...NO_LIMIT, polling: 50 });
    const times = { result, total: Date.now() - start, first: promptsOf(agent)[0].at - start };
    const { json, stdout } = await forkpoint(root, "show", "last", "--json");
    if (!isWhole(json)) throw new Error(stdout);
    return { ...times, stall: await longestStall(), idleStall };
  } finally {
    await editor.close();
  }
}

function isWhole(result) {
  return result?.trials.filter(({ ref }) => ref).length === 2 * TRIALS;
}

async function plainWorktrees(root: string) {
  const checkouts: number[] = [];
  const total = await timed(async () => {
    for (let trial = 0; trial < 2 * TRIALS; trial++) {
      const worktree = join(folderWith(), "trial");
      const add = () => gitIn(root, "worktree", "add", "--quiet", "--detach", worktree);
      checkouts.push(await timed(add));
      writeFiles(worktree, { "answer.txt": "42\n" });
      gitIn(worktree, "commit", "--quiet", "--all", "--message", "Result");
      gitIn(root, "worktree", "remove", "--force", worktree);
    }
  });
  return { total, checkout: checkouts.toSorted((a, b) => a - b)[TRIALS] };
}

/** In kilobytes, from a run of its own in which each agent weighs the temporary folder. */
async function diskInUse(root: string) {
  const [TMPDIR, weights] = [folderWith(), join(folderWith(), "weights")];
  const weigh = `du -sk "${TMPDIR}" 2>/dev/null | cut -f1 >> "${weights}"`;
  await fromCli(root, [{ run: weigh }], { ...process.env, TMPDIR });
  rmSync(join(root, ".git"), { recursive: true });
  return {
    peak: Math.max(...readFileSync(weights, "utf8").split("\n").map(Number)),
    checkout: Number.parseInt(execSync("du -sk .", { cwd: root, encoding: "utf8" })),
  };
}
