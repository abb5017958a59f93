// The record of one run of a suite: which comparison holds each task's evidence.
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import writeFileAtomic from "write-file-atomic";
import { Digest, Id, Texts } from "../evidence/shapes";
import type { SuiteTask } from "../evidence/suite-verdict";
import { checked, readDocument } from "../platform/documents";
import { ifPresent, InputError } from "../platform/errors";
import type { Project } from "../runner/project";
import { deleteComparison } from "../runner/results";
import { listComparisons, readComparison } from "../store/comparisons";
import { newExperimentId, type Store } from "../store/store";

export const SUITE_RUN_VERSION = "forkpoint-suite-run.v1";

/** `index` counts from 1. */
const Shard = Type.Object({ index: Type.Integer(), count: Type.Integer() });
export type Shard = Static<typeof Shard>;

export const SuiteRun = Type.Object({
  schemaVersion: Type.Literal(SUITE_RUN_VERSION),
  runId: Id,
  /** The suite file's name. */
  name: Type.String(),
  createdAt: Type.Number(),
  /** Covers the inputs of every task, so all shards of one run have the same. */
  lockDigest: Digest,
  /** The name that the agent reports. */
  agent: Type.String(),
  shard: Type.Optional(Shard),
  /** What would limit or spoil the verdict, as known before any trial ran. */
  warnings: Type.Optional(Texts),
  tasks: Type.Array(
    Type.Object({
      taskId: Id,
      title: Type.String(),
      /** Absent for another shard's task. */
      experimentId: Type.Optional(Id),
    }),
  ),
});
export type SuiteRun = Static<typeof SuiteRun>;

/** Like a comparison's id, but for its first letter. */
export function newSuiteRunId(): string {
  return newExperimentId().replace(/^c/, "s");
}

/** Ids, newest first. */
export async function listSuiteRuns(store: Store): Promise<string[]> {
  const names = (await ifPresent(readdir(runsFolder(store)))) ?? [];
  return names
    .flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
    .sort()
    .reverse();
}

export async function readSuiteRun(store: Store, runId: string): Promise<SuiteRun> {
  if (!(await listSuiteRuns(store)).includes(runId)) {
    throw new InputError(
      `This repository has no suite run "${runId}". \`forkpoint suite list\` shows those it has.`,
    );
  }
  return readDocument(runPath(store, runId), SuiteRun, "suite run");
}

export async function saveSuiteRun(store: Store, run: SuiteRun): Promise<void> {
  await mkdir(runsFolder(store), { recursive: true });
  await writeFileAtomic(runPath(store, run.runId), `${JSON.stringify(run, undefined, 2)}\n`);
}

/** Deletes its comparisons too. */
export async function deleteSuiteRun(project: Project, runId: string): Promise<void> {
  const { store } = project;
  const present = new Set(await listComparisons(store));
  for (const { experimentId } of (await readSuiteRun(store, runId)).tasks) {
    if (experimentId && present.has(experimentId)) await deleteComparison(project, experimentId);
  }
  await rm(runPath(store, runId));
}

/** The tasks that are here: neither another shard's nor deleted since. */
export async function comparisonsOf(
  store: Store,
  { tasks }: SuiteRun,
  read = (id: string) => readComparison(store, id),
): Promise<SuiteTask[]> {
  const present = new Set(await listComparisons(store));
  const found: SuiteTask[] = [];
  for (const { taskId, experimentId } of tasks) {
    if (!experimentId || !present.has(experimentId)) continue;
    found.push({ taskId, comparison: await read(experimentId) });
  }
  return found;
}

function runsFolder(store: Store): string {
  return join(store.root, "suites");
}

function runPath(store: Store, runId: string): string {
  return join(runsFolder(store), `${checked(Id, runId, "A suite run's id")}.json`);
}
