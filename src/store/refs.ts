// The names of Forkpoint's refs. Nothing else in the user's repository changes.

/** The work of the attempt that counts. */
export function resultRef(experimentId: string, laneId: string, trial: number): string {
  return `refs/forkpoint/experiments/${experimentId}/${laneId}/${trial}`;
}

/** The work of an attempt that a later one replaced. */
export function earlierAttemptRef(
  experimentId: string,
  laneId: string,
  trial: number,
  attempt: number,
): string {
  return `refs/forkpoint/attempts/${experimentId}/${laneId}/${trial}-${attempt}`;
}

/** Every ref of a comparison lies below one of these. */
export function refPrefixesOf(experimentId: string): string[] {
  return ["experiments", "attempts", "checkpoints"].map(
    (kind) => `refs/forkpoint/${kind}/${experimentId}/`,
  );
}
