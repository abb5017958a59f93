// The draft behind a comparison, for running it again with changes.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Type } from "@sinclair/typebox";
import type { Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import { Draft } from "../evidence/draft";
import type { Grading } from "../evidence/grade";
import { Manifest } from "../evidence/manifest";
import { gradingOf } from "../grading/load";
import { jsonFile, type Bundle } from "../platform/bundle";
import { parseDocument, readDocument } from "../platform/documents";
import { ifPresent } from "../platform/errors";
import { readComparison } from "../store/comparisons";
import { LOCKED } from "../store/locks";
import { experimentFolder, lockFolder } from "../store/store";
import type { Project } from "./project";

const DRAFT_FILE = "draft.json";
const DRAFT_VERSION = "forkpoint-draft.v1";

const SavedDraft = Type.Object({ schemaVersion: Type.Literal(DRAFT_VERSION), draft: Draft });

/** As the person wrote it, with the checks of the last regrade. A manifest's is derived from its lock. */
export async function draftOf(project: Project, experimentId: string): Promise<Draft> {
  const comparison = await readComparison(project.store, experimentId);
  const path = join(experimentFolder(project.store, experimentId), DRAFT_FILE);
  const saved = await ifPresent(readFile(path));
  const draft = saved && parseDocument(saved, SavedDraft, `The draft ${path}`).draft;
  if (draft && !comparison.graderDigest) return draft;
  // What now comes from a lock may still lie in the repository, where trials must not find it.
  const manifestPath = join(lockFolder(project.store, comparison.lockDigest), LOCKED.manifest);
  const { leaveOut } = (await readDocument(manifestPath, Manifest, "manifest")).runtime;
  const grading = await currentGrading(project, comparison);
  return { ...(draft ?? derivedDraft(project, comparison)), grading, leaveOut };
}

/** The file that keeps a draft beside its comparison's log. */
export function savedDraft(draft: Draft): Bundle {
  return new Map([[DRAFT_FILE, jsonFile({ schemaVersion: DRAFT_VERSION, draft })]]);
}

/** The shell checks that a comparison is graded by now. Hidden tests point into their lock. */
export async function currentGrading({ store }: Project, comparison: Comparison): Promise<Grading> {
  const { definition, graderDigest, lockDigest } = comparison;
  if (definition.grader?.kind !== "shell-checks-v1") return { checks: [] };
  const folder = graderDigest
    ? lockFolder(store, graderDigest)
    : join(lockFolder(store, lockDigest), LOCKED.grader);
  return gradingOf(join(folder, LOCKED.contract));
}

function derivedDraft(project: Project, comparison: Comparison): Omit<Draft, "grading"> {
  const { definition } = comparison;
  const { request, earlyStop, maxCostUsd, policy, permissions, setup, copy } = definition;
  const lanes = freshLanes(definition);
  const harnesses = join(lockFolder(project.store, comparison.lockDigest), LOCKED.harness);
  return {
    request,
    variants: lanes.map(({ model, options, harnessId, delivered: { written, removed } }) => ({
      model,
      options,
      harness: written.length + removed.length > 0 ? join(harnesses, harnessId) : undefined,
    })),
    trials: Math.max(...lanes.map(({ trials }) => trials)),
    timeoutSeconds: definition.timeoutMs / 1000,
    earlyStop,
    maxCostUsd,
    policy,
    permissions,
    setup,
    copy,
  };
}
