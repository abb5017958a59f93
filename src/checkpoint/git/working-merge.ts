// Merges changes into the user's working tree. All that can be refused is, before any file changes.
import { existsSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent, InputError } from "../../platform/errors";
import { locateRepository, type Repository } from "../../platform/git/repository";
import { git, gitFields } from "../../platform/git/run";
import {
  entriesAt,
  entriesChanged,
  entryAt,
  MODE,
  treeOf,
  type EntryChange,
} from "../../platform/git/trees";
import { liesAtAny } from "../../platform/paths";
import { mergeTrees, sendObjects, withSpareIndex } from "./commits";
import { absent, sideOf, treeWith } from "./edit-tree";
import { snapshot, type Snapshot } from "./snapshot";
import { foldersAbove, setInIndex } from "./staging";

interface Merge {
  applied: string[];
  conflicts: string[];
  write(): Promise<void>;
}

/** One merge for the repository, and one for each submodule that the changes to `base` enter. */
export async function prepareMerges(
  repository: Repository,
  base: string,
  changes: EntryChange[],
  prefix = "",
): Promise<Merge[]> {
  const baseTree = await treeOf(repository, base);
  const changedBy = (some: EntryChange[]) => treeWith(repository, baseTree, sideOf(some, "after"));
  const submodules = await submodulesEntered(repository, changes);
  const own = changes.filter(({ path }) => !liesAtAny(submodules, path));
  const ours = await snapshot(repository, { also: await filesInTheWay(repository, own) });
  const merges = [await prepareMerge(repository, base, ours, await changedBy(own), prefix)];

  for (const folder of submodules) {
    const inner = await innerRepository(repository, folder);
    const theirs = await changedBy(changes);
    const subtree = (tree: string) => git(repository, ["rev-parse", `${tree}:${folder}`]);
    const [before, after] = await Promise.all([subtree(base), subtree(theirs)]);
    await sendObjects(repository, inner, [before, after]);
    const innerChanges = await entriesChanged(inner, before, after);
    merges.push(...(await prepareMerges(inner, before, innerChanges, `${prefix}${folder}/`)));
  }
  return merges;
}

async function prepareMerge(
  repository: Repository,
  base: string,
  ours: Snapshot,
  theirs: string,
  prefix: string,
): Promise<Merge> {
  const { tree, stages, conflicts } = await mergeTrees(repository, base, ours.working, theirs);
  const changes = await entriesChanged(repository, ours.working, tree);
  await refuseConflictsThatHarm(repository, ours, conflicts);
  await checkOut(repository, changes, "--dry-run");
  const applied = changes.map(({ path }) => path).filter((path) => !conflicts.includes(path));
  return {
    applied: applied.map((path) => prefix + path),
    conflicts: conflicts.map((path) => prefix + path),
    async write() {
      const clearing = conflicts.map((path) => `0 ${absent({ id: tree }).id}\t${path}`);
      await setInIndex(repository, [...clearing, ...stages]);
      await checkOut(repository, changes);
    },
  };
}

/** Through an index of just these files, so that git writes them and looks at nothing else. */
function checkOut(repository: Repository, changes: EntryChange[], ...flags: string[]) {
  return withSpareIndex({ ...repository, config: ["core.sparseCheckout=false"] }, async (place) => {
    const to = await treeWith(place, undefined, sideOf(changes, "after"));
    const from = await treeWith(place, undefined, sideOf(changes, "before"));
    await git(place, ["read-tree", from]);
    await git(place, ["update-index", "-q", "--refresh"], { allow: [1] });
    await git(place, ["read-tree", "-m", "-u", ...flags, from, to]);
  });
}

async function submodulesEntered(repository: Repository, changes: EntryChange[]) {
  const entries = await entriesAt(repository, "HEAD");
  const folders = new Set(changes.flatMap(({ path }) => foldersAbove(path)));
  return [...folders].filter((folder) => entries.get(folder)?.mode === MODE.submodule);
}

function innerRepository({ root }: Repository, folder: string): Promise<Repository> {
  if (existsSync(join(root, folder, ".git"))) return locateRepository(join(root, folder));
  throw new InputError(
    `The trial changed files in the submodule ${folder}. Run \`git submodule update --init\`, and apply again.`,
  );
}

/** Git would overwrite ignored files without a word, so they are merged like any other. */
async function filesInTheWay({ root }: Repository, changes: EntryChange[]): Promise<string[]> {
  const files = new Set<string>();
  for (const { path, after } of changes) {
    for (const step of [...foldersAbove(path), path]) {
      const stats = await ifPresent(lstat(join(root, step)));
      if (stats && !stats.isDirectory()) files.add(step);
      if (!stats?.isDirectory()) break;
      if (step === path && after.mode !== MODE.absent) await refuseFolder(root, path, changes);
    }
  }
  return [...files];
}

/** A file may take a folder's place only if nothing untracked would go with the folder. */
async function refuseFolder(root: string, path: string, changes: EntryChange[]): Promise<void> {
  const others = ["ls-files", "-z", "--others", "--", `:(literal)${path}/`];
  const changed = new Set(changes.map((change) => change.path));
  if ((await gitFields({ root }, others)).every((file) => changed.has(file))) return;
  throw new InputError(
    `The trial adds the file ${path}, where you have a folder. Move the folder, and apply again.`,
  );
}

/** A conflict takes the place of a file's staged version, which must then exist somewhere else. */
async function refuseConflictsThatHarm(
  repository: Repository,
  { staged, working }: Snapshot,
  conflicts: string[],
) {
  const lock = join(repository.gitDir, "index.lock");
  if (conflicts.length > 0 && existsSync(lock)) {
    throw new InputError(
      `The trial's conflicts cannot be recorded while ${lock} exists. Remove it if no git command is running, and apply again.`,
    );
  }
  for (const path of conflicts) {
    const [own, ...others] = await Promise.all(
      [staged, working, "HEAD"].map((tree) => entryAt(repository, tree, path)),
    );
    if (!own || others.some((entry) => entry?.id === own.id)) continue;
    throw new InputError(
      `The trial conflicts with ${path}, which is staged only in part. Stage or unstage all of it, and apply again.`,
    );
  }
}
