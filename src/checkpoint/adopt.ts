// Brings a trial's work into the user's own repository, on their request.
import type { Result } from "../evidence/log";
import { InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { git, GitError } from "../platform/git/run";
import { entriesChanged } from "../platform/git/trees";
import { liesAtAny } from "../platform/paths";
import { commitTree, mergeTrees } from "./git/commits";
import { prepareMerges } from "./git/working-merge";
import { gitPlanOf, parsePlan } from "./open";
import { baseOf } from "./plan";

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
  const merges = await prepareMerges(repository, result.base, chosen);
  for (const merge of merges) await merge.write();
  return {
    applied: merges.flatMap(({ applied }) => applied),
    conflicts: merges.flatMap(({ conflicts }) => conflicts),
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

/** Makes a branch from the user's own commit, with the work on top. It returns the branch's commit. */
export async function branchFromResult(
  repository: Repository,
  planBytes: Uint8Array,
  { base, commit }: Work,
  { name, withUncommitted, message }: { name: string; withUncommitted: boolean; message: string },
): Promise<string> {
  const plan = gitPlanOf(parsePlan(planBytes));
  if (base !== baseOf(plan)) {
    throw new InputError(
      "The trial changed files inside a submodule, which a branch cannot hold. Apply it to the working tree instead.",
    );
  }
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
          "Include that work in the branch, or apply the trial to the working tree.",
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
