import { listComparisons } from "../store/comparisons";
import { abandonedClaims, BusyError, claim } from "../store/owners";
import { sweepStaging } from "../store/publish";
import { inCustody } from "./custody";
import type { Project } from "./project";
import { sweepScratch } from "./scratch";

/**
 * Saves the work of trials whose host died, and sweeps what it left behind. Returns the ids of the
 * comparisons that it closed. Comparisons of live processes are left alone, and one that cannot be
 * recovered does not hold up the rest.
 */
export async function recoverAll(
  project: Project,
  onFailure?: (error: unknown) => void,
): Promise<string[]> {
  await sweepStaging(project.store);
  const names = await abandonedClaims(project.store);
  const comparisons = names.length > 0 ? await listComparisons(project.store) : [];
  const recovered: string[] = [];
  for (const name of names) {
    try {
      if (comparisons.includes(name)) recovered.push(await inCustody(project, name, () => name));
      else await sweepClaim(project, name);
    } catch (error) {
      // Busy means that another process got there first. Any other failure is tried again next time.
      if (!(error instanceof BusyError)) onFailure?.(error);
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
