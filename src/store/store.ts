// Where everything lies below <git common dir>/forkpoint. docs/architecture.md draws the layout.
import { randomInt } from "node:crypto";
import { join } from "node:path";
import type { Attempt, Comparison } from "../evidence/comparison";
import { problemWith } from "../evidence/problems";
import { Digest, Id } from "../evidence/shapes";
import { checked } from "../platform/documents";
import { InputError } from "../platform/errors";
import { isPortable } from "../platform/paths";

export interface Store {
  root: string;
}

export function storeOf(commonDir: string): Store {
  return { root: join(commonDir, "forkpoint") };
}

/** Sorts by time, down to the millisecond: `c20270102-095323-0kx7q`. */
export function newExperimentId(now = new Date()): string {
  const time = now.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const tail = now.getMilliseconds() * 36 ** 3 + randomInt(36 ** 3);
  return `c${time}-${tail.toString(36).padStart(5, "0")}`;
}

export function experimentsFolder(store: Store): string {
  return join(store.root, "experiments");
}

export function experimentFolder(store: Store, experimentId: string): string {
  if (problemWith(Id, experimentId)) throw unknownComparison(experimentId);
  return join(experimentsFolder(store), experimentId);
}

export function unknownComparison(experimentId: string): InputError {
  return new InputError(
    `This repository has no comparison "${experimentId}". \`forkpoint list\` shows those it has.`,
  );
}

export function logPath(store: Store, experimentId: string): string {
  return join(experimentFolder(store, experimentId), "events.jsonl");
}

export function lockFolder(store: Store, digest: string): string {
  return join(
    store.root,
    "locks",
    checked(Digest, digest, "A lock's digest").slice("sha256:".length),
  );
}

/** An attempt's folder, relative to the store. */
export function artifactDirectory(
  experimentId: string,
  laneId: string,
  trial: number,
  attempt: number,
): string {
  return `experiments/${experimentId}/${laneId}/trial-${trial}${attempt > 1 ? `.${attempt}` : ""}`;
}

/** Evidence can come from a colleague, so a path in it is not trusted to stay in the store. */
export function artifactPath(store: Store, relative: string): string {
  if (!isPortable(relative))
    throw new Error(`The evidence names "${relative}", outside the store.`);
  return join(store.root, relative);
}

export function trajectoryPath(store: Store, attempt: Pick<Attempt, "artifactDirectory">): string {
  return artifactPath(store, `${attempt.artifactDirectory}/trajectory.jsonl`);
}

/** An observed run's trajectory, relative to its lock. */
export function referenceFile(laneId: string): string {
  return `references/${checked(Id, laneId, "A run's id")}.jsonl`;
}

export function referencePath(
  store: Store,
  { lockDigest }: Pick<Comparison, "lockDigest">,
  laneId: string,
): string {
  return join(lockFolder(store, lockDigest), referenceFile(laneId));
}
