// Opens a checkpoint's plan as the git adapter.
import { Type } from "@sinclair/typebox";
import { parseDocument } from "../platform/documents";
import { InputError } from "../platform/errors";
import { updateRefs } from "../platform/git/refs";
import type { Repository } from "../platform/git/repository";
import { uncommittedPaths } from "../platform/git/revisions";
import { git } from "../platform/git/run";
import type { Checkpoint } from "./adapter";
import { refuseMissingFiles } from "./git/ancestry";
import { reclaim } from "./git/capture";
import { committedFiles, viewOf } from "./git/view";
import { openWorkspaces } from "./git/workspaces";
import { baseOf, completenessOf, GitPlan } from "./plan";
import { SessionPlan, verifySession } from "./session-plan";

/** A plan that `isLocked` was verified then, and no longer depends on a session that may grow. */
export async function openCheckpoint(
  repository: Repository,
  bytes: Uint8Array,
  { isLocked = false } = {},
): Promise<Checkpoint> {
  const document = parsePlan(bytes);
  const plan = gitPlanOf(document);
  await verifyCommits(repository, plan);
  await refuseMissingFiles(repository, baseOf(plan));
  const session = "workspace" in document ? document.checkpoint : undefined;
  if ("workspace" in document && !isLocked) {
    await verifySession(repository.root, document);
    if ((await uncommittedPaths(repository)).length > 0) {
      plan.gap =
        "The repository has uncommitted changes, and the plan does not say whether the session had them.";
    }
  }

  const { commit, dirty, staged, gap } = plan;
  const base = baseOf(plan);
  const view = await viewOf(
    repository,
    commit,
    completenessOf(gap, dirty),
    committedFiles(repository, base),
  );
  const history = session && {
    label: "Session",
    value: `${session.sessionId ?? "Pi"}, entry ${session.entryId}`,
  };
  return {
    ...view,
    preview: { ...view.preview, history },
    pin(experimentId) {
      const prefix = `refs/forkpoint/checkpoints/${experimentId}`;
      return updateRefs(repository, {
        [`${prefix}/base`]: base,
        ...(staged && { [`${prefix}/staged`]: staged }),
      });
    },
    materialize: (options) => openWorkspaces(repository, { commit, base }, options),
    reclaim: (handle) => reclaim(repository, handle),
  };
}

export function parsePlan(bytes: Uint8Array): GitPlan | SessionPlan {
  return parseDocument(bytes, Type.Union([GitPlan, SessionPlan]), "The checkpoint plan");
}

export function gitPlanOf(plan: GitPlan | SessionPlan): GitPlan {
  if (!("workspace" in plan)) return plan;
  const { baseCommit: commit, baseTree: tree } = plan.workspace;
  return { schemaVersion: "git-checkpoint.v1", commit, tree };
}

async function verifyCommits(
  repository: Repository,
  { commit, tree, dirty, staged }: GitPlan,
): Promise<void> {
  const input = [
    `${commit}^{commit}^{tree}`,
    ...[dirty?.working, staged].flatMap((child) => (child ? `${child}^` : [])),
  ].join("\n");
  const answers = await git(repository, ["cat-file", "--batch-check=%(objectname)"], {
    input: `${input}\n`,
  });
  const [actualTree = "", ...parents] = answers.split("\n");
  if (actualTree.endsWith(" missing")) {
    throw new InputError(`The checkpoint's commit ${commit} is not in this repository. Fetch it.`);
  }
  if (actualTree !== tree) {
    throw new InputError(
      `The checkpoint's commit ${commit} has the tree ${actualTree}, and its plan says ${tree}. Make the plan again.`,
    );
  }
  if (parents.some((parent) => parent !== commit)) {
    throw new InputError(
      "The checkpoint's uncommitted work is not in this repository. Run it where it was taken, or make the plan again.",
    );
  }
}
