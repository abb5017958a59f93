// Builds trees and commits without touching the user's index.
import { randomUUID } from "node:crypto";
import { copyFile, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, gitFields, gitPipe, type GitPlace } from "../../platform/git/run";
import { entryAt, MODE, type Entry, type EntryChange } from "../../platform/git/trees";
import { treeWith } from "./edit-tree";

const WHO = { NAME: "Forkpoint", EMAIL: "forkpoint@localhost" };

/** With a `date`, equal content gives an equal commit on every machine. */
export function commitTree(
  place: GitPlace,
  tree: string,
  parents: string[],
  message: string,
  date?: string,
): Promise<string> {
  const facts = Object.entries({ ...WHO, ...(date && { DATE: date }) });
  const env = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) =>
      facts.map(([name, value]) => [`GIT_${role}_${name}`, value]),
    ),
  );
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return git(place, args, { input: `${message}\n`, env, config: ["i18n.commitEncoding=UTF-8"] });
}

export function dateOf(place: GitPlace, commit: string): Promise<string> {
  return git(place, [
    "rev-list",
    "--no-commit-header",
    "--max-count=1",
    "--format=%ct +0000",
    commit,
  ]);
}

export function withIndex(place: GitPlace, path: string): GitPlace {
  return { ...place, env: { ...place.env, GIT_INDEX_FILE: path } };
}

/** Git re-reads files that are as new as the index, so a copy must be no newer than its original. */
export async function copyIndex(from: string, to: string): Promise<void> {
  const { atime, mtimeMs } = await stat(from);
  await copyFile(from, to);
  await utimes(to, atime, Math.floor(mtimeMs / 1000));
}

/** Gives `to` all that these revisions reach, as `rev-list --objects` reads them. */
export function sendObjects(from: GitPlace, to: GitPlace, revisions: string[]): Promise<void> {
  const pack = ["pack-objects", "--revs", "--stdout", "--quiet", "--window=0"];
  return gitPipe(
    [from, pack, { input: `${revisions.join("\n")}\n` }],
    [to, ["unpack-objects", "-q"]],
  );
}

/** Runs `work` with an index of its own, which does not exist yet. */
export async function withSpareIndex<Value>(
  place: GitPlace,
  work: (place: GitPlace, index: string) => Promise<Value>,
): Promise<Value> {
  const index = join(
    place.env?.GIT_OBJECT_DIRECTORY ?? tmpdir(),
    `forkpoint-${randomUUID()}.index`,
  );
  try {
    return await work(withIndex(place, index), index);
  } finally {
    await rm(index, { force: true });
  }
}

/** `change`, made to another version of its file. Where the two overlap, the change wins whole. */
export async function replay(
  place: GitPlace,
  { path, before, after }: EntryChange,
  onto: Entry,
): Promise<Entry> {
  if (before.mode === MODE.absent || after.mode === MODE.absent) return after;
  const alone = (entry: Entry) => treeWith(place, undefined, [[path, entry]]);
  const trees = [await alone(before), await alone(onto), await alone(after)] as const;
  const { tree, conflicts } = await mergeTrees(place, ...trees);
  return (conflicts.length === 0 && (await entryAt(place, tree, path))) || after;
}

/** Merges two trees that both grew from `base`. Each conflict is an index entry with its stage. */
export async function mergeTrees(place: GitPlace, base: string, ours: string, theirs: string) {
  const parent = await commitTree(place, `${base}^{tree}`, [], "Base");
  const sides = await Promise.all(
    [ours, theirs].map((tree) => commitTree(place, tree, [parent], "Merge")),
  );
  const merge = ["merge-tree", "--write-tree", "--no-messages", "-z", ...sides];
  // A new file belongs where it was written, even if the other side has moved its neighbours.
  const config = ["merge.directoryRenames=false"];
  const [tree = "", ...stages] = await gitFields(place, merge, { allow: [1], config });
  const conflicts = [...new Set(stages.map((stage) => stage.slice(stage.indexOf("\t") + 1)))];
  return { tree, stages, conflicts };
}
