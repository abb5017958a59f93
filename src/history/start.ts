// Finds the commit that a past turn started from, and says how much that finding is worth.
import { existsSync } from "node:fs";
import { openCheckpoint } from "../checkpoint/open";
import { planOf } from "../checkpoint/plan";
import type { Repository } from "../platform/git/repository";
import { git } from "../platform/git/run";
import type { Start } from "./adapter";
import type { Turn } from "./transcript";

export interface Clues extends Pick<Turn, "at" | "branch" | "commit" | "tree"> {
  /** The working tree of this repository that the turn ran in. */
  worktree?: string;
}

const COMMITS_TO_SEARCH = 5000;

export async function startOf(
  repository: Repository,
  clues: Clues,
): Promise<{ start?: Start; gap: string }> {
  const at = async (commit: string, basis: Start["basis"]) =>
    startFrom(repository, await planOf(repository, commit), basis);
  const named = /^[0-9a-f]{7,64}$/.exec(clues.commit ?? "")?.[0];
  const recorded = named && (await commitNamed(repository, named));
  if (recorded) {
    const gap = "The session records its commit, but not what was uncommitted at the time.";
    return { start: await at(recorded, "recorded"), gap };
  }
  const unknown = named
    ? `The session's commit ${named.slice(0, 12)} is not in this repository`
    : "The session does not record where this turn started";
  const guess = await guessOf(repository, clues);
  if (!guess) return { gap: `${unknown}, and nothing points to a commit.` };
  return {
    start: await at(guess.commit, "guess"),
    gap: `${unknown}; ${guess.commit.slice(0, 7)} is a guess from ${guess.source}.`,
  };
}

export async function startFrom(
  repository: Repository,
  plan: Uint8Array,
  basis: Start["basis"],
): Promise<Start> {
  return { plan, preview: (await openCheckpoint(repository, plan)).preview, basis };
}

async function guessOf(repository: Repository, { at, branch, tree, worktree }: Clues) {
  const seconds = at === undefined ? undefined : Math.floor(at / 1000);
  const fromReflog = seconds && worktree && (await headAt(worktree, seconds));
  // Many commits can share a tree, and then the reflog tells which of them was checked out.
  const withTree = tree ? await commitsWithTree(repository, tree) : [];
  if (withTree[0] && !withTree.includes(fromReflog || "")) {
    return { commit: withTree[0], source: "its snapshot of the files" };
  }
  if (fromReflog) return { commit: fromReflog, source: "the reflog" };
  if (!seconds || seconds < 0) return undefined;
  const tip = (branch && (await commitNamed(repository, `refs/heads/${branch}`))) || "HEAD";
  const commit = await git(repository, [
    "rev-list",
    "-1",
    "--first-parent",
    `--min-age=${seconds}`,
    tip,
    "--",
  ]);
  return commit ? { commit, source: "commit dates" } : undefined;
}

/** Undefined if the reflog does not reach back so far. */
async function headAt(root: string, seconds: number): Promise<string | undefined> {
  if (!existsSync(root)) return undefined;
  const log = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd"];
  const entries = (await git({ root }, [...log, "HEAD", "--"], { allow: [128] })).matchAll(
    /^(\w+) .*@\{(\d+)\}$/gm,
  );
  return [...entries].find(([, , time]) => Number(time) <= seconds)?.[1];
}

async function commitsWithTree(repository: Repository, tree: string): Promise<string[]> {
  const list = ["rev-list", `-${COMMITS_TO_SEARCH}`, "--no-commit-header", "--format=%T %H"];
  const lines = (await git(repository, [...list, "HEAD", "--branches", "--tags", "--"])).split(
    "\n",
  );
  return lines
    .filter((line) => line.startsWith(`${tree} `))
    .map((line) => line.slice(tree.length + 1));
}

/** Empty if the repository has no such commit. */
async function commitNamed(repository: Repository, name: string): Promise<string> {
  if (/[\0\n]/.test(name)) return "";
  return git(repository, ["rev-parse", "--quiet", "--verify", `${name}^{commit}`], {
    allow: [1, 128],
  });
}
