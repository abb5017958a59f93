// Turns what changed in a workspace into a commit in the user's repository. It uses the user's git
// directory and an index of its own, so it works whatever the agent did to the trial's .git.
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { Texts } from "../../evidence/shapes";
import { parseDocument } from "../../platform/documents";
import { ifPresent } from "../../platform/errors";
import { updateRefs } from "../../platform/git/refs";
import type { Repository } from "../../platform/git/repository";
import { git, gitPipe, type GitPlace } from "../../platform/git/run";
import {
  changesBetween,
  entriesChanged,
  entryAt,
  MODE,
  patchBetween,
  readBlobs,
  type Entry,
  type EntryChange,
} from "../../platform/git/trees";
import { liesAtAny } from "../../platform/paths";
import type { Abandoned, Capture, CaptureOptions } from "../adapter";
import { commitTree, copyIndex, dateOf, mergeTrees, treeWith, withSpareIndex } from "./commits";
import { stageChanges } from "./staging";
import { objectsOf } from "./starts";

/** All that any process needs to capture a workspace. A handle is the path of one of these. */
export const Lease = Type.Object({
  schemaVersion: Type.Literal("forkpoint-lease.v1"),
  root: Type.String(),
  base: Type.String(),
  /** The index and the tree of the workspace as the agent found it. */
  index: Type.String(),
  tree: Type.String(),
  /** Harness files, copied files and the like, whose changes no result holds. */
  foreign: Texts,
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

export async function capture(
  repository: Repository,
  control: GitPlace,
  lease: Lease,
  { ref, isByproduct }: CaptureOptions,
): Promise<Capture> {
  const { base } = lease;
  const { tree, withheld } = await withSpareIndex(control, async (place, index) => {
    await copyIndex(lease.index, index);
    // An edit to .gitignore must not pull node_modules into a result.
    await stageChanges(place, { except: lease.ignored });
    const after = await git(place, ["write-tree"]);
    const changes = await entriesChanged(place, lease.tree, after);
    const work = await agentsWork(place, lease, changes, isByproduct);
    const withheld = changes.map(({ path }) => path).filter((path) => !work.has(path));
    const isPlain = withheld.length + lease.foreign.length + lease.prepared.length === 0;
    return { tree: isPlain ? after : await treeWith(place, base, work), withheld };
  });

  // Looks at work in progress share one date, so that repeating them adds no commits.
  const commit = await commitTree(
    control,
    tree,
    [base],
    "The agent's work",
    ref ? undefined : await dateOf(control, base),
  );
  const save = async () => {
    await gitPipe(
      [
        control,
        ["pack-objects", "--revs", "--stdout", "--quiet", "--window=0"],
        { input: `${commit}\n^${base}\n` },
      ],
      [repository, ["unpack-objects", "-q"]],
    );
    if (ref) await updateRefs(repository, { [ref]: commit });
  };
  const [changes, patch] = await Promise.all([
    changesBetween(control, base, commit),
    patchBetween(control, base, commit),
    save(),
  ]);
  return { commit, base, changes, withheld, patch };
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
    const entry = lease.prepared.includes(change.path)
      ? await withoutSetup(place, lease.base, change)
      : change.after;
    if (entry) work.set(change.path, entry);
  }
  return work;
}

/**
 * The agent's edit to a file that setup had changed, made to the checkpoint's version. Where the
 * two overlap, the file stays as the agent left it. Undefined for a file that setup created.
 */
async function withoutSetup(
  place: GitPlace,
  base: string,
  { path, before, after }: EntryChange,
): Promise<Entry | undefined> {
  const original = await entryAt(place, base, path);
  if (!original) return undefined;
  if (before.mode === MODE.absent || after.mode === MODE.absent) return after;
  const alone = (entry: Entry) => treeWith(place, undefined, [[path, entry]]);
  const prepared = await commitTree(place, await alone(before), [], "Setup");
  const { tree, conflicts } = await mergeTrees(
    place,
    prepared,
    await alone(original),
    await alone(after),
  );
  return conflicts.length > 0 ? after : entryAt(place, tree, path);
}
