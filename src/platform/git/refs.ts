import { rm } from "node:fs/promises";
import { git, GitError, type GitPlace } from "./run";

/** Sets all of these refs or none. Null deletes one. */
export async function updateRefs(
  place: GitPlace,
  refs: Record<string, string | null>,
): Promise<void> {
  const input = Object.entries(refs)
    .map(([ref, commit]) => (commit ? `update ${ref}\0${commit}\0\0` : `delete ${ref}\0\0`))
    .join("");
  const config = ["core.filesRefLockTimeout=2000", "core.packedRefsTimeout=5000"];
  try {
    await git(place, ["update-ref", "--no-deref", "-z", "--stdin"], { input, config });
  } catch (error) {
    // Git has waited in vain, so a lock on a ref of our own is one that a killed process left.
    const lock = error instanceof GitError && OWN_LOCK.exec(error.stderr)?.[1];
    if (!lock) throw error;
    await rm(lock);
    await updateRefs(place, refs);
  }
}

const OWN_LOCK = /Unable to create '(.+\/refs\/forkpoint\/.+\.lock)': File exists/;

/** The commit of every ref that is one of `prefixes` or lies below one. */
export async function listRefs(place: GitPlace, prefixes: string[]): Promise<Map<string, string>> {
  if (prefixes.length === 0) return new Map();
  const format = "--format=%(refname) %(objectname)";
  const lines = await git(place, ["for-each-ref", format, "--", ...prefixes]);
  return new Map(
    Array.from(lines.matchAll(/^(.+) (\w+)$/gm), ([, ref = "", id = ""]) => [ref, id]),
  );
}
