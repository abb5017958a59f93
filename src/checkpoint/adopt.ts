// Brings a trial's work into the user's own repository, on their request.
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import type { Result } from "../evidence/log";
import { ifPresent, InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { git, GitError } from "../platform/git/run";
import { entriesChanged, entryAt, MODE, type EntryChange } from "../platform/git/trees";
import { liesAtAny } from "../platform/paths";
import { absent, commitTree, mergeTrees, treeWith, withSpareIndex } from "./git/commits";
import { snapshot, type Snapshot } from "./git/snapshot";
import { gitPlanOf, parsePlan } from "./open";

type Work = Pick<Result, "commit" | "base" | "changes">;

/**
 * Merges the work, or the chosen files of it, into the working tree. The index changes only where
 * there is a conflict, which is left as git leaves one, for a merge editor.
 */
export async function applyResult(
  repository: Repository,
  result: Work,
  { paths }: { paths?: string[] } = {},
): Promise<{ applied: string[]; conflicts: string[] }> {
  const chosen = await chosenChanges(repository, result, paths);
  const theirs = await withSpareIndex(repository, (place) =>
    treeWith(
      place,
      result.base,
      chosen.map(({ path, after }) => [path, after]),
    ),
  );
  const ours = await snapshot(repository, await filesInTheWay(repository, chosen));
  const { tree, stages, conflicts } = await mergeTrees(
    repository,
    result.base,
    ours.working,
    theirs,
  );
  const changes = await entriesChanged(repository, ours.working, tree);
  await refuseLosingStaged(repository, ours, conflicts);

  const clearing = conflicts.map((path) => `0 ${absent({ id: tree }).id}\t${path}`);
  const input = [...clearing, ...stages].map((line) => `${line}\0`).join("");
  await withSpareIndex({ ...repository, config: ["core.sparseCheckout=false"] }, async (place) => {
    // An index of just these files, so that git writes them and looks at nothing else.
    const to = await treeWith(
      place,
      undefined,
      changes.map(({ path, after }) => [path, after]),
    );
    const from = await treeWith(
      place,
      undefined,
      changes.map(({ path, before }) => [path, before]),
    );
    await git(place, ["update-index", "-q", "--refresh"], { allow: [1] });
    await git(place, ["read-tree", "-m", "-u", "--dry-run", from, to]);
    if (input) await git(repository, ["update-index", "-z", "--index-info"], { input });
    await git(place, ["read-tree", "-m", "-u", from, to]);
  });
  return {
    applied: changes.map(({ path }) => path).filter((path) => !conflicts.includes(path)),
    conflicts,
  };
}

/** Choosing a renamed file chooses both of its names. */
async function chosenChanges(
  repository: Repository,
  { base, commit, changes }: Work,
  paths?: string[],
) {
  const all = await entriesChanged(repository, base, commit);
  if (!paths) return all;
  const unknown = paths.find((path) => !all.some((change) => liesAtAny([path], change.path)));
  if (unknown !== undefined) {
    throw new InputError(
      `The trial did not change ${unknown}. It changed: ${changes.map(({ path }) => path).join(", ") || "nothing"}.`,
    );
  }
  const names = [
    ...paths,
    ...changes.flatMap(({ path, from }) => (from && liesAtAny(paths, path) ? from : [])),
  ];
  return all.filter(({ path }) => liesAtAny(names, path));
}

/** Git would overwrite ignored files without a word, so they are merged like any other. */
async function filesInTheWay({ root }: Repository, changes: EntryChange[]): Promise<string[]> {
  const files = new Set<string>();
  for (const { path } of changes.filter(({ before }) => before.mode === MODE.absent)) {
    const parts = path.split("/");
    for (const step of parts.map((_, index) => parts.slice(0, index + 1).join("/"))) {
      const stats = await ifPresent(lstat(join(root, step)));
      if (stats && !stats.isDirectory()) files.add(step);
      if (!stats?.isDirectory()) break;
      if (
        step === path &&
        (await git({ root }, ["ls-files", "--others", "--", `:(literal)${path}/`]))
      ) {
        throw new InputError(
          `The trial adds the file ${path}, where you have a folder. Move the folder, and apply again.`,
        );
      }
    }
  }
  return [...files];
}

/** A conflict takes the place of a file's staged version, which must then exist somewhere else. */
async function refuseLosingStaged(
  repository: Repository,
  { staged, working }: Snapshot,
  conflicts: string[],
) {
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

/** Makes a branch from the user's own commit, with the work on top. It returns the branch's commit. */
export async function branchFromResult(
  repository: Repository,
  planBytes: Uint8Array,
  { base, commit }: Work,
  { name, withUncommitted, message }: { name: string; withUncommitted: boolean; message: string },
): Promise<string> {
  const plan = gitPlanOf(parsePlan(planBytes));
  const [identity] = await Promise.allSettled([git(repository, ["var", "GIT_COMMITTER_IDENT"])]);
  const commitAs = (tree: string, parent: string, text: string) =>
    identity.status === "fulfilled"
      ? git(repository, ["commit-tree", tree, "-p", parent], { input: `${text}\n` })
      : commitTree(repository, tree, [parent], text);

  let parent = plan.commit;
  let tree = `${commit}^{tree}`;
  if (plan.dirty && withUncommitted)
    parent = await commitAs(`${base}^{tree}`, parent, "Uncommitted work");
  else if (plan.dirty) {
    const merged = await mergeTrees(repository, base, plan.tree, tree);
    if (merged.conflicts.length > 0) {
      throw new InputError(
        `The trial builds on your uncommitted work in ${merged.conflicts.join(", ")}. ` +
          "Include that work in the branch (--with-uncommitted), or apply the trial to the working tree.",
      );
    }
    tree = merged.tree;
  }
  const tip = await commitAs(tree, parent, message);
  await git(repository, ["branch", "--no-track", "--", name, tip]).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      `The branch cannot be made: ${/^fatal: (.*)/m.exec(error.stderr)?.[1] ?? error.message}. Choose another name.`,
    );
  });
  return tip;
}
