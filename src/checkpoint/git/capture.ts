// Turns what changed in a workspace into a commit in the user's repository. It uses the user's git
// directory and an index of its own, so it works whatever the agent did to the trial's .git.
import { chmod, readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { Texts } from "../../evidence/shapes";
import { parseDocument } from "../../platform/documents";
import { ifPresent } from "../../platform/errors";
import { updateRefs } from "../../platform/git/refs";
import type { Repository } from "../../platform/git/repository";
import { GitError, type GitPlace } from "../../platform/git/run";
import {
  changesBetween,
  entriesChanged,
  entryAt,
  patchBetween,
  readBlobs,
  type Entry,
  type EntryChange,
} from "../../platform/git/trees";
import { isInside, liesAtAny } from "../../platform/paths";
import type { Abandoned, Capture, CaptureOptions } from "../adapter";
import { commitTree, dateOf, replay, sendObjects, withIndex } from "./commits";
import { sideOf, treeWith } from "./edit-tree";
import { changesOnDisk } from "./staging";
import { objectsOf } from "./starts";

/** All that any process needs to capture a workspace. A handle is the path of one of these. */
export const Lease = Type.Object({
  schemaVersion: Type.Literal("forkpoint-lease.v1"),
  root: Type.String(),
  base: Type.String(),
  baseTree: Type.String(),
  /** The index and the tree of the workspace as the agent found it. */
  index: Type.String(),
  tree: Type.String(),
  /** Harness files, copied files and the like, whose changes no result holds. */
  foreign: Texts,
  /** The outermost submodules, and the base's tree with their files in their place. */
  submodules: Texts,
  expanded: Type.String(),
  /** Ignore rules that hold whatever the agent does to .gitignore. */
  exclude: Texts,
  /** What git ignored when the agent started. */
  ignored: Texts,
  /** Files that the setup command changed or created, and that git does not ignore. */
  prepared: Texts,
});
export type Lease = Static<typeof Lease>;

/** Git on a workspace's files, with the user's settings, attributes and filters. */
export function controlOf(repository: Repository, scratch: string, root: string): GitPlace {
  return {
    root,
    env: {
      GIT_DIR: repository.gitDir,
      GIT_WORK_TREE: root,
      GIT_OBJECT_DIRECTORY: objectsOf(scratch),
    },
    config: [
      "core.sparseCheckout=false",
      "index.sparse=false",
      "core.untrackedCache=false",
      "core.ignoreStat=false",
      "core.checkStat=default",
      "core.trustctime=true",
      "checkout.workers=0",
      // What is written here is scratch. A result is written by the user's repository itself.
      "core.fsync=none",
    ],
  };
}

export async function reclaim(
  repository: Repository,
  handle: string,
): Promise<Abandoned | undefined> {
  const bytes = await ifPresent(readFile(handle));
  if (!bytes) return undefined;
  const lease = parseDocument(bytes, Lease, `The lease ${handle}`);
  return {
    capture: (options) =>
      capture(repository, controlOf(repository, dirname(handle), lease.root), lease, options),
  };
}

const ATTEMPTS = 3;

export async function capture(
  repository: Repository,
  control: GitPlace,
  lease: Lease,
  options: CaptureOptions,
): Promise<Capture> {
  const { ref } = options;
  for (let attempt = 1; ; attempt++) {
    try {
      const { base, tree, withheld } = await workIn(control, lease, options);
      // Looks at work in progress share one date, so that repeating them adds no commits.
      const date = ref ? undefined : await dateOf(control, base);
      const commit = await commitTree(control, tree, [base], "The agent's work", date);
      await sendObjects(control, repository, [commit, `^${lease.base}`]);
      if (ref) await updateRefs(repository, { [ref]: commit });
      // Reading the work back from the user's repository shows that all of it is there.
      const [changes, patch] = await Promise.all([
        changesBetween(repository, base, commit),
        patchBetween(repository, base, commit),
      ]);
      return { commit, base, changes, withheld, patch };
    } catch (error) {
      // `git gc --prune=now` takes objects that no ref holds yet, and a running agent moves files.
      if (attempt === ATTEMPTS || !(error instanceof GitError)) throw error;
    }
  }
}

async function workIn(place: GitPlace, lease: Lease, { ref, isByproduct }: CaptureOptions) {
  const { changes, closed } = await changesIn(place, lease, { mayOpen: ref !== undefined });
  const work = await agentsWork(place, lease, changes, isByproduct);
  const withheld = changes.map(({ path }) => path).filter((path) => !work.has(path));
  const { base, baseTree } = await baseFor(place, lease, [...work.keys()]);
  return { base, withheld: [...withheld, ...closed], tree: await treeWith(place, baseTree, work) };
}

/** Opens the folders that the agent closed. Another user's, as a container makes, stay `closed`. */
async function changesIn(place: GitPlace, lease: Lease, { mayOpen }: { mayOpen: boolean }) {
  const opened = new Set<string>();
  for (;;) {
    const closed = new Set<string>();
    const staging = { except: lease.ignored, exclude: lease.exclude, closed };
    const changes = await changesOnDisk(withIndex(place, lease.index), staging);
    const before = opened.size;
    const opening = [...closed].map(async (folder) => {
      if (mayOpen && (await openWithin(place.root, folder))) opened.add(folder);
    });
    await Promise.allSettled(opening);
    if (opened.size === before) return { changes, closed };
  }
}

/** The folder may be a link by now, and nothing outside the trial is ours to change. */
async function openWithin(root: string, folder: string): Promise<boolean> {
  const target = await realpath(join(root, folder));
  if (isInside(root, target)) await chmod(target, 0o700);
  return isInside(root, target);
}

/**
 * A commit cannot hold a change inside a submodule. So work there is laid on a child of the
 * checkpoint that has those submodules as ordinary files.
 */
async function baseFor(place: GitPlace, lease: Lease, paths: string[]) {
  const { base, baseTree, submodules, expanded } = lease;
  const entered = submodules.filter((folder) => paths.some((path) => liesAtAny([folder], path)));
  if (entered.length === 0) return { base, baseTree };
  const expansion = await entriesChanged(place, base, expanded);
  const files = expansion.filter(({ path }) => liesAtAny(entered, path));
  const tree = await treeWith(place, baseTree, sideOf(files, "after"));
  const date = await dateOf(place, base);
  return {
    base: await commitTree(place, tree, [base], "Submodules as files", date),
    baseTree: tree,
  };
}

async function agentsWork(
  place: GitPlace,
  lease: Lease,
  changes: EntryChange[],
  isByproduct: CaptureOptions["isByproduct"],
): Promise<Map<string, Entry>> {
  const own = changes.filter(({ path }) => !liesAtAny(lease.foreign, path));
  const blobs =
    isByproduct && own.length > 0
      ? await readBlobs(
          place,
          own.flatMap(({ before, after }) => [before.id, after.id]),
        )
      : [];
  const work = new Map<string, Entry>();
  for (const [index, change] of own.entries()) {
    if (isByproduct?.(change.path, blobs[2 * index], blobs[2 * index + 1])) continue;
    if (!lease.prepared.includes(change.path)) {
      work.set(change.path, change.after);
      continue;
    }
    // Setup's part is taken out of the file again. One that setup created is all setup's.
    const original = await entryAt(place, lease.expanded, change.path);
    if (original) work.set(change.path, await replay(place, change, original));
  }
  return work;
}
