// A bundle comes from someone else. Its shape is checked on reading; this checks that nothing in
// it points outside the comparison that it claims to be.
import { foldLog, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes, type Definition } from "../evidence/definition";
import { LIMITS } from "../evidence/limits";
import { problemWith } from "../evidence/problems";
import { isPortable } from "../platform/paths";
import { refPrefixesOf } from "../store/refs";
import { artifactDirectory } from "../store/store";
import { ObjectId, type Parcel, type SharedComparison } from "./parcel";

/** The first thing that is wrong with a bundle, as a clause. */
export function flawIn({ comparisons, suite }: Parcel): string | undefined {
  const ids = comparisons.map(({ experimentId }) => experimentId);
  if (hasRepeats(ids)) return "it holds one comparison twice";
  // Deleting a suite run deletes its comparisons, so it may name none that it did not bring.
  const foreign = suite?.tasks.find(({ experimentId: id }) => id && !ids.includes(id));
  if (foreign) return `the evidence of the task "${foreign.taskId}" is missing`;
  return comparisons.flatMap((comparison) => flawInComparison(comparison) ?? [])[0];
}

function flawInComparison(shared: SharedComparison): string | undefined {
  const { experimentId, events, files, locks, refs } = shared;
  if (events[0]?.type !== "locked") return `the log of ${experimentId} does not start with a lock`;
  if (events.some((event) => event.experimentId !== experimentId)) {
    return `the log of ${experimentId} holds events of another comparison`;
  }
  const comparison = foldLog(events);
  if (!isCoherent(comparison.definition)) return `the runs of ${experimentId} do not fit together`;

  const needed = [comparison.lockDigest].concat(comparison.graderDigest ?? []);
  if (!needed.every((digest) => locks.some((lock) => lock.digest === digest))) {
    return `a lock of ${experimentId} is missing`;
  }
  const folders = [[...files, { path: "events.jsonl" }], ...locks.map((lock) => lock.files)];
  const [stray] = [
    ...folders.flatMap((folder) => unsafePaths(folder.map(({ path }) => path))),
    ...Object.keys(refs).filter((ref) => !isOwnRef(experimentId, ref)),
    ...logsOf(comparison).filter(
      (path) => !isPortable(path) || !path.startsWith(`experiments/${experimentId}/`),
    ),
    ...comparison.attempts.flatMap((attempt) => strayNamesIn(comparison, attempt)),
  ];
  return stray === undefined
    ? undefined
    : `${JSON.stringify(stray)} has no place in ${experimentId}`;
}

function isCoherent(definition: Definition): boolean {
  const ids = definition.lanes.map(({ id }) => id);
  const fresh = freshLanes(definition);
  return (
    !hasRepeats(ids) &&
    ids.length <= LIMITS.lanes &&
    fresh.length > 0 &&
    fresh.every(({ trials }) => trials >= 1 && trials <= LIMITS.trials) &&
    definition.contrasts.every(({ lanes }) => lanes.every((id) => ids.includes(id)))
  );
}

/** These names reach the file system and git's command line. */
function strayNamesIn({ experimentId, definition }: Comparison, attempt: Attempt): string[] {
  const { laneId, trial, result } = attempt;
  const lane = freshLanes(definition).find(({ id }) => id === laneId);
  const folder = artifactDirectory(experimentId, laneId, trial, attempt.attempt);
  const isPlanned = lane && trial >= 1 && trial <= lane.trials;
  if (!isPlanned || attempt.artifactDirectory !== folder) return [attempt.artifactDirectory];
  if (!result) return [];
  const paths = result.changes.flatMap(({ path, from }) => [path].concat(from ?? []));
  return [
    ...[result.commit, result.base].filter((id) => problemWith(ObjectId, id)),
    ...[result.ref].filter((ref) => !isOwnRef(experimentId, ref)),
    ...paths.filter((path) => !isPortable(path.replaceAll("\\", "/"))),
  ];
}

function logsOf({ attempts, checkpointGrades }: Comparison): string[] {
  return [checkpointGrades, ...attempts.map(({ grades }) => grades)]
    .flatMap((grades) => Object.values(grades))
    .flatMap(({ checks }) => checks.flatMap(({ log }) => log ?? []));
}

function isOwnRef(experimentId: string, ref: string): boolean {
  const isWellFormed = /^[\w-]+(\/[\w-]+)+$/.test(ref);
  return isWellFormed && refPrefixesOf(experimentId).some((prefix) => ref.startsWith(prefix));
}

/** Paths that leave their folder, or that would meet another on a disk that ignores case. */
function unsafePaths(paths: string[]): string[] {
  const folded = paths.map((path) => path.toLowerCase());
  const places = new Map(folded.map((path, index) => [path, index]));
  return paths.filter((path, index) => {
    const parts = path.toLowerCase().split("/");
    const isBelowFile = parts.some((_, depth) => places.has(parts.slice(0, depth).join("/")));
    const isPlain = isPortable(path) && !parts.some((part) => part === "" || part === ".");
    return !isPlain || isBelowFile || places.get(path.toLowerCase()) !== index;
  });
}

function hasRepeats(ids: string[]): boolean {
  return new Set(ids.map((id) => id.toLowerCase())).size < ids.length;
}
