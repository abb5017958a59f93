// The folders in which a session counts as this repository's.
import { realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, normalize } from "node:path";
import { ifPresent } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { gitFields } from "../platform/git/run";
import { isInside, portableWithin } from "../platform/paths";
import { SCRATCH_PREFIX } from "../platform/scratch";
import { placeOf } from "../trace/roots";

export interface Worktrees {
  /** The main and the linked working trees, the innermost first. */
  roots: string[];
  /** The system's temporary folder, below which trials run. */
  temp: string;
}

export async function worktreesOf(repository: Repository): Promise<Worktrees> {
  const fields = await gitFields(repository, ["worktree", "list", "--porcelain", "-z"]);
  const listed = fields.flatMap((field) => /^worktree (.*)/s.exec(field)?.[1] ?? []);
  const roots = [...new Set([repository.root, ...listed.map((path) => normalize(path))])];
  const temp = (await ifPresent(realpath(tmpdir()))) ?? tmpdir();
  return { roots: roots.sort((a, b) => b.length - a.length), temp };
}

/** Undefined for a folder of another project, or of one of Forkpoint's trials. */
export function worktreeHolding(cwd: string, { roots, temp }: Worktrees): string | undefined {
  const [top = ""] = portableWithin(temp, cwd)?.split("/") ?? [];
  // The demo's repository lies in such a folder itself.
  const isTrial =
    top.startsWith(SCRATCH_PREFIX) && !roots.every((root) => isInside(join(temp, top), root));
  return isTrial ? undefined : roots.find((root) => !placeOf(cwd, { root }).outside);
}

/** Each working tree and its tracked subfolders. */
export async function foldersOf(repository: Repository): Promise<string[]> {
  const { roots } = await worktreesOf(repository);
  const tracked = await gitFields(repository, ["ls-tree", "-r", "-d", "-z", "--name-only", "HEAD"]);
  return roots.flatMap((root) => [root, ...tracked.map((folder) => join(root, folder))]);
}
