import { listComparisons } from "../store/comparisons";
import { abandonedClaims, BusyError, claim } from "../store/owners";
import { sweepStaging } from "../store/publish";
import { inCustody } from "./custody";
import type { Project } from "./project";
import { sweepScratch } from "./scratch";

/**
 * Saves the work of trials whose host died, and sweeps what it left behind. Returns the ids of the
 * comparisons that it closed. Comparisons of live processes are left alone.
 */
export async function recoverAll(project: Project): Promise<string[]> {
  await sweepStaging(project.store);
  const names = await abandonedClaims(project.store);
  const comparisons = names.length > 0 ? await listComparisons(project.store) : [];
  const recovered: string[] = [];
  for (const name of names) {
    try {
      if (comparisons.includes(name)) recovered.push(await inCustody(project, name, () => name));
      else await sweepClaim(project, name);
    } catch (error) {
      // Another process got there first.
      if (!(error instanceof BusyError)) throw error;
    }
  }
  return recovered;
}

/** A claim with no comparison held only a trial run of the checks. */
async function sweepClaim({ store }: Project, name: string): Promise<void> {
  const held = await claim(store, name);
  if (held.leftover) await sweepScratch(held.leftover, []);
  await held.release();
}
