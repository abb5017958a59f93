// What Forkpoint adds around an agent that answers at once, through the command line.
import { execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promptsOf } from "../support/agent";
import { startForkpoint } from "../support/cli";
import { comparing, SOLVES } from "../support/comparison";
import { folderWith, gitIn, writeFiles } from "../support/repository";
import { timed, type Figure, type Size } from "./figure";
import { largeRepository } from "./repository";

const FILES = { small: 200, usual: 20_000, large: 200_000 };
const TRIALS = 10;
const FLAGS = ["--trials", String(TRIALS), "--jobs", "2", "--no-early-stop"];

export async function measure(size: Size): Promise<Figure[]> {
  const { root, git } = largeRepository(FILES[size]);
  const files = `${FILES[size].toLocaleString("en")} files`;
  const compare = async (steps, env = process.env) => {
    const { agent, args } = comparing({ models: { a: steps, b: steps } }, ...FLAGS);
    const { json, stderr } = await startForkpoint(root, args, env).finished;
    if (json?.trials.filter(({ ref }) => ref).length !== 2 * TRIALS) throw new Error(stderr);
    return promptsOf(agent);
  };

  const start = Date.now();
  const [first] = await compare(SOLVES);
  const total = Date.now() - start;

  const checkouts: number[] = [];
  const inSeries = await timed(async () => {
    for (let trial = 0; trial < 2 * TRIALS; trial++) {
      const worktree = join(folderWith(), "trial");
      checkouts.push(await timed(() => git("worktree", "add", "--quiet", "--detach", worktree)));
      writeFiles(worktree, { "answer.txt": "42\n" });
      gitIn(worktree, "commit", "--quiet", "--all", "--message", "Result");
      git("worktree", "remove", "--force", worktree);
    }
  });

  // A run of its own, in which each agent weighs the temporary folder.
  const [TMPDIR, weights] = [folderWith(), join(folderWith(), "weights")];
  await compare([{ run: `du -sk "${TMPDIR}" 2>/dev/null | cut -f1 >> "${weights}"` }], {
    ...process.env,
    TMPDIR,
  });
  const peak = Math.max(...readFileSync(weights, "utf8").split("\n").map(Number));
  rmSync(join(root, ".git"), { recursive: true });
  const checkout = Number.parseInt(execSync("du -sk .", { cwd: root, encoding: "utf8" }));

  return [
    {
      work: `2 × ${TRIALS} trials, 2 jobs, ${files}`,
      unit: "ms",
      ours: total,
      baseline: inSeries,
      baselineName: "`git worktree add`, commit and remove per trial, in series, with no agent",
    },
    {
      work: `Until the first agent has its prompt, ${files}`,
      unit: "ms",
      ours: first.at - start,
      baseline: checkouts.toSorted((a, b) => a - b)[TRIALS],
      baselineName: "one checkout (median)",
    },
    {
      work: `Most disk in use, ${files}`,
      unit: "MB",
      ours: peak / 1000,
      baseline: (2 * TRIALS * checkout) / 1000,
      baselineName: `a checkout per trial (${2 * TRIALS})`,
    },
  ];
}
