// Opens a checkpoint's plan as the git adapter.
import { Type } from "@sinclair/typebox";
import type { Completeness } from "../evidence/checkpoint";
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
  let completeness = completenessOf(plan);
  if ("workspace" in document && !isLocked) {
    await verifySession(repository.root, document);
    if ((await uncommittedPaths(repository)).length > 0) completeness = UNVERIFIED;
  }

  const { commit, staged, submodules: submoduleWork = {} } = plan;
  const base = baseOf(plan);
  const view = await viewOf(repository, commit, completeness, committedFiles(repository, base));
  const history = session && {
    label: "Session",
    value: `${session.sessionId ?? "Pi"}, entry ${session.entryId}`,
  };
  return {
    ...view,
    preview: { ...view.preview, history },
    pin(experimentId) {
      const inner = Object.values(submoduleWork).map(
        (id, index) => [`submodule-${index + 1}`, id] as const,
      );
      const pins = [...Object.entries({ base, ...(staged && { staged }) }), ...inner];
      const prefix = `refs/forkpoint/checkpoints/${experimentId}`;
      return updateRefs(
        repository,
        Object.fromEntries(pins.map(([name, id]) => [`${prefix}/${name}`, id])),
      );
    },
    materialize: (options) => openWorkspaces(repository, { commit, base, submoduleWork }, options),
    reclaim: (handle) => reclaim(repository, handle),
  };
}

const UNVERIFIED: Completeness = {
  kind: "unverified",
  reason:
    "The repository has uncommitted changes, and the plan does not say whether the session had them.",
};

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
  { commit, tree, dirty, staged, submodules = {} }: GitPlan,
): Promise<void> {
  const children = [dirty?.working, staged].flatMap((child) => (child ? `${child}^` : []));
  const names = [`${commit}^{commit}^{tree}`, ...children, ...Object.values(submodules)];
  const answers = await git(repository, ["cat-file", "--batch-check=%(objectname)"], {
    input: `${names.join("\n")}\n`,
  });
  const [actualTree = "", ...found] = answers.split("\n");
  if (actualTree.endsWith(" missing")) {
    throw new InputError(`The checkpoint's commit ${commit} is not in this repository. Fetch it.`);
  }
  if (actualTree !== tree) {
    throw new InputError(
      `The checkpoint's commit ${commit} has the tree ${actualTree}, and its plan says ${tree}. Make the plan again.`,
    );
  }
  const expected = [...children.map(() => commit), ...Object.values(submodules)];
  if (found.some((id, index) => id !== expected[index])) {
    throw new InputError(
      "The checkpoint's uncommitted work is not in this repository. Run it where it was taken, or make the plan again.",
    );
  }
}
