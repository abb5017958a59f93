import { listComparisons, readComparison } from "./comparisons";
import { claim } from "./owners";
import { withdraw } from "./publish";
import { experimentFolder, lockFolder, unknownComparison, type Store } from "./store";

/**
 * Removes a comparison that no process is running, with the locks that only it used. `first` runs
 * under the claim, before the evidence goes, so a removal that is cut short can be repeated.
 */
export async function withdrawComparison(
  store: Store,
  experimentId: string,
  first: () => Promise<void>,
): Promise<void> {
  const ids = await listComparisons(store);
  if (!ids.includes(experimentId)) throw unknownComparison(experimentId);
  const held = await claim(store, experimentId);
  try {
    const unused = new Set(await locksOf(store, experimentId));
    await first();
    await withdraw(store, experimentFolder(store, experimentId));
    for (const other of await listComparisons(store)) {
      const used = await locksOf(store, other);
      // A log that cannot be read may need any lock.
      if (!used) return;
      for (const digest of used) unused.delete(digest);
    }
    for (const digest of unused) await withdraw(store, lockFolder(store, digest));
  } finally {
    await held.release();
  }
}

async function locksOf(store: Store, experimentId: string): Promise<string[] | undefined> {
  const [read] = await Promise.allSettled([readComparison(store, experimentId)]);
  return read.status === "fulfilled"
    ? [read.value.lockDigest].concat(read.value.graderDigest ?? [])
    : undefined;
}
