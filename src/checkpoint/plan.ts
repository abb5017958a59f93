// git-checkpoint.v1: a commit, and the uncommitted work on top of it. A plan holds no clock and no
// path, so one state of a repository gives one plan on every machine.
import { lstat, readFile, readlink } from "node:fs/promises";
import { join } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import type { Completeness } from "../evidence/checkpoint";
import { closed, Texts } from "../evidence/shapes";
import { jsonFile, type BundledFile } from "../platform/bundle";
import { sha256 } from "../platform/digest";
import { ifPresent } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { resolveCommit, uncommittedPaths } from "../platform/git/revisions";
import { gitFields } from "../platform/git/run";
import { entriesChanged, patchBetween, treeOf } from "../platform/git/trees";
import { commitTree, dateOf } from "./git/commits";
import { filesToCopy } from "./git/copies";
import { refuseMerge, snapshot } from "./git/snapshot";
import { untrackedFiles } from "./git/staging";
import { saveSubmoduleWork } from "./git/submodules";
import { committedFiles, viewOf, type View } from "./git/view";

export const ObjectId = Type.String({ pattern: "^([0-9a-f]{40}|[0-9a-f]{64})$" });

export const GitPlan = closed({
  schemaVersion: Type.Literal("git-checkpoint.v1"),
  commit: ObjectId,
  tree: ObjectId,
  dirty: Type.Optional(
    closed({
      /** A child of `commit` that holds the working tree. */
      working: ObjectId,
      patchSha256: Type.String(),
      changedPaths: Texts,
    }),
  ),
  /** A child of `commit` that holds the index, where that differs from `tree`. */
  staged: Type.Optional(ObjectId),
  /** By the path of each submodule with uncommitted work, a commit that holds its working tree. */
  submodules: Type.Optional(Type.Record(Type.String(), ObjectId)),
});
export type GitPlan = Static<typeof GitPlan>;

/**
 * The plan of a revision, or of the working tree. It never touches the user's index or files.
 * Untracked files that match `copy` stay out of it, since they are copied and may hold secrets.
 */
export async function planOf(
  repository: Repository,
  at?: string,
  copy: string[] = [],
): Promise<Uint8Array> {
  const commit = await resolveCommit(repository, at ?? "HEAD");
  const tree = await treeOf(repository, commit);
  const plan: GitPlan = { schemaVersion: "git-checkpoint.v1", commit, tree };
  if (at !== undefined) return jsonFile(plan).content;
  return jsonFile({ ...plan, ...(await uncommittedWork(repository, plan, copy)) }).content;
}

async function uncommittedWork(
  repository: Repository,
  { commit, tree }: GitPlan,
  copy: string[],
): Promise<Pick<GitPlan, "dirty" | "staged" | "submodules">> {
  const except = await filesToCopy(repository.root, copy);
  const trees = await snapshot(repository, { except });
  const work = await saveSubmoduleWork(repository);
  const submodules = Object.keys(work).length > 0 ? work : undefined;
  const childWith = async (content: string, message: string) =>
    commitTree(repository, content, [commit], message, await dateOf(repository, commit));
  const staged = trees.staged === tree ? undefined : await childWith(trees.staged, "Staged work");
  if (trees.working === tree) return { staged, submodules };
  const [working, patch, changes] = await Promise.all([
    childWith(trees.working, "Uncommitted work"),
    patchBetween(repository, tree, trees.working),
    entriesChanged(repository, tree, trees.working),
  ]);
  const changedPaths = changes.map(({ path }) => path);
  return { dirty: { working, patchSha256: sha256(patch), changedPaths }, staged, submodules };
}

/** The commit that results are changes to. */
export function baseOf({ commit, dirty }: Pick<GitPlan, "commit" | "dirty">): string {
  return dirty?.working ?? commit;
}

export function completenessOf({ dirty, submodules }: GitPlan): Completeness {
  if (!submodules) return dirtyState(dirty?.changedPaths ?? [], dirty?.patchSha256);
  const paths = new Set([...(dirty?.changedPaths ?? []), ...Object.keys(submodules)]);
  return dirtyState([...paths], sha256(JSON.stringify([dirty?.patchSha256, submodules])));
}

/** There is no patch to digest until the checkpoint is taken. */
function dirtyState(changedPaths: string[], patchSha256 = ""): Completeness {
  if (changedPaths.length === 0) return { kind: "clean-tree" };
  return { kind: "dirty-state-patch", patchSha256, changedPaths };
}

/** What `planOf` would take, seen without writing anything to the repository. */
export async function glanceAt(repository: Repository, at?: string): Promise<View> {
  const commit = await resolveCommit(repository, at ?? "HEAD");
  if (at !== undefined)
    return viewOf(repository, commit, dirtyState([]), committedFiles(repository, commit));
  const [changedPaths] = await Promise.all([uncommittedPaths(repository), refuseMerge(repository)]);
  return viewOf(repository, commit, dirtyState(changedPaths), {
    async list() {
      const [files, deleted] = await Promise.all([
        untrackedFiles(repository, { withoutWorktrees: true }, "--cached"),
        gitFields(repository, ["ls-files", "-z", "--deleted"]),
      ]);
      const gone = new Set(deleted);
      return files.filter((path) => !gone.has(path));
    },
    // A sparse checkout leaves files off the disk that are part of the working tree all the same.
    read: async (path) =>
      (await fileOnDisk(join(repository.root, path))) ??
      committedFiles(repository, commit).read(path),
  });
}

async function fileOnDisk(path: string): Promise<BundledFile | undefined> {
  const stats = await ifPresent(lstat(path));
  if (stats?.isSymbolicLink()) return { content: Buffer.from(await readlink(path)), link: true };
  if (!stats?.isFile()) return undefined;
  return { content: await readFile(path), executable: (stats.mode & 0o100) !== 0 };
}
