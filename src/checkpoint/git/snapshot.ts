// Reads the working tree into git trees, through a copy of the index.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, InputError } from "../../platform/errors";
import type { Repository } from "../../platform/git/repository";
import { git, gitFields, type GitPlace } from "../../platform/git/run";
import { copyIndex, withSpareIndex } from "./commits";
import { stageChanges, updateIndex } from "./staging";

export interface Snapshot {
  staged: string;
  working: string;
}

/** `also` are files to take in although git ignores them, and `except` untracked ones to leave out. */
export async function snapshot(
  repository: Repository,
  files: { also?: string[]; except?: string[] },
): Promise<Snapshot> {
  await refuseMerge(repository);
  return withSpareIndex(repository, async (place, index) => {
    await ifPresent(copyIndex(join(repository.gitDir, "index"), index));
    const staged = await git(place, ["write-tree"]);
    await revealEdits(place);
    await stageChanges(place, { ...files, withoutWorktrees: true });
    return { staged, working: await git(place, ["write-tree"]) };
  });
}

/** Flags in the index can hide an edit from git. Only a file that is off the disk keeps its flag. */
async function revealEdits(place: GitPlace): Promise<void> {
  const listing = await git(place, ["ls-files", "-v", "-z"]);
  const tagged = (tags: string) =>
    listing.match(new RegExp(`(?<=(^|\\0)[${tags}] )[^\\0]+`, "g")) ?? [];
  const isOnDisk = (path: string) => existsSync(join(place.root, path));
  await updateIndex(place, ["--no-assume-unchanged"], tagged("hs"));
  await updateIndex(place, ["--no-skip-worktree"], tagged("Ss").filter(isOnDisk));
}

export async function refuseMerge(repository: Repository): Promise<void> {
  const isMerging = existsSync(join(repository.gitDir, "MERGE_HEAD"));
  if (!isMerging && (await gitFields(repository, ["ls-files", "-z", "--unmerged"])).length === 0)
    return;
  throw new InputError(
    "A merge is in progress, or has left conflicts. Finish or abort it, or start from a commit.",
  );
}
