// A task is an ordinary comparison. This gives its draft.
import { dirname } from "node:path";
import { commitTree, dateOf, withSpareIndex } from "../checkpoint/git/commits";
import type { Draft } from "../evidence/draft";
import { asOfToday } from "../harness/spec";
import type { Bundle } from "../platform/bundle";
import { InputError, messageOf } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { resolveCommit } from "../platform/git/revisions";
import { git } from "../platform/git/run";
import { readFilesAt } from "../platform/git/trees";
import { isPortable, portableWithin, resolvePortable } from "../platform/paths";
import { recipeOf, textOfRequest, type Suite, type Task } from "./file";

/** What is compared, and how. It is the same for every task. */
export type Design = Pick<
  Draft,
  "variants" | "trials" | "timeoutSeconds" | "policy" | "permissions"
>;

export async function draftOfTask(
  repository: Repository,
  suite: Suite,
  task: Task,
  design: Design,
): Promise<{ draft: Draft; hidden?: Bundle }> {
  const folder = dirname(suite.path);
  const { setup, copy, grading } = recipeOf(suite, task);
  if (grading.checks.length === 0 && !task.expectedFiles?.length) {
    throw new InputError('It has no check. Add "grading" to it or to the suite.');
  }
  const stray = [...(task.leaveOut ?? []), ...(task.hiddenTests ?? [])].find(
    (path) => !isPortable(path),
  );
  if (stray) throw new InputError(`"${stray}" must be a path from the root, with forward slashes.`);

  const commit = await resolveCommit(repository, task.at);
  const patch = task.patch && (await resolvePortable(folder, task.patch, "patch"));
  const tests = grading.hidden && (await resolvePortable(folder, grading.hidden, "hidden"));
  const own = portableWithin(repository.root, suite.path);
  const draft: Draft = {
    ...design,
    variants: design.variants.map((variant) => ({
      ...variant,
      harness: asOfToday(variant.harness),
    })),
    request: textOfRequest(task),
    at: patch ? await commitWithPatch(repository, commit, patch) : commit,
    // The suite's verdict counts every task's trials, and a task that stopped itself would bias it.
    earlyStop: false,
    setup: setup || undefined,
    copy,
    grading: { ...grading, hidden: tests },
    expectedFiles: task.expectedFiles,
    leaveOut: (task.leaveOut ?? []).concat(own ?? []),
  };
  return { draft, hidden: await hiddenTestsOf(repository, task) };
}

async function hiddenTestsOf(repository: Repository, task: Task): Promise<Bundle | undefined> {
  const { commit, hiddenTests = [] } = task;
  if (hiddenTests.length === 0) return undefined;
  if (!commit) throw new InputError('"hiddenTests" needs the "commit" that holds them.');
  const tests = await readFilesAt(repository, await resolveCommit(repository, commit), hiddenTests);
  const missing = hiddenTests.find((path) => !tests.has(path));
  if (missing) throw new InputError(`The commit ${commit} has no file ${missing}. Check the path.`);
  return tests;
}

/** The same commit in every clone. */
async function commitWithPatch(repository: Repository, parent: string, patch: string) {
  const tree = await withSpareIndex(repository, async (place) => {
    await git(place, ["read-tree", parent]);
    await git(place, ["apply", "--cached", "--whitespace=nowarn", patch]).catch(
      (error: unknown) => {
        throw new InputError(
          `The patch ${patch} does not apply to its commit: ${messageOf(error)}`,
        );
      },
    );
    return git(place, ["write-tree"]);
  });
  return commitTree(
    repository,
    tree,
    [parent],
    "Uncommitted work",
    await dateOf(repository, parent),
  );
}
