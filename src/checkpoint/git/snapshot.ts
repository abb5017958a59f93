// Reads the working tree into git trees, through a copy of the index.
import { access } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent, InputError } from "../../platform/errors";
import type { Repository } from "../../platform/git/repository";
import { git, gitFields } from "../../platform/git/run";
import { copyIndex, withSpareIndex } from "./commits";
import { stageChanges } from "./staging";

export interface Snapshot {
  staged: string;
  working: string;
}

/** `ignored` are files to take in although git ignores them. */
export async function snapshot(repository: Repository, ignored: string[] = []): Promise<Snapshot> {
  await refuseMerge(repository);
  return withSpareIndex(repository, async (place, index) => {
    await ifPresent(copyIndex(join(repository.gitDir, "index"), index));
    const staged = await git(place, ["write-tree"]);
    await stageChanges(place, { also: ignored });
    return { staged, working: await git(place, ["write-tree"]) };
  });
}

export async function refuseMerge(repository: Repository): Promise<void> {
  const isMerging = await ifPresent(access(join(repository.gitDir, "MERGE_HEAD")).then(() => true));
  if (!isMerging && (await gitFields(repository, ["ls-files", "-z", "--unmerged"])).length === 0)
    return;
  throw new InputError(
    "A merge is in progress, or has left conflicts. Finish or abort it, or start from a commit.",
  );
}
