// The folder that holds one process's workspaces. Its claim names it, so a crash leaves no orphan.
import { randomBytes } from "node:crypto";
import { mkdir, readdir, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { removeTree } from "../checkpoint/remove";
import { ifPresent, InputError } from "../platform/errors";
import { isInside } from "../platform/paths";
import { SCRATCH_PREFIX } from "../platform/scratch";
import type { Claim } from "../store/owners";
import type { Project } from "./project";

export async function createScratch({ repository }: Project, claim: Claim): Promise<string> {
  const parent = await ifPresent(realpath(tmpdir()));
  if (!parent || isInside(repository.root, parent)) {
    throw new InputError(
      `Trials run in the temporary folder ${tmpdir()}, which ` +
        `${parent ? "lies inside the repository" : "does not exist"}. Point TMPDIR somewhere else.`,
    );
  }
  const scratch = join(parent, SCRATCH_PREFIX + randomBytes(5).toString("hex"));
  await claim.setScratch(scratch);
  await mkdir(scratch, { mode: 0o700 });
  return scratch;
}

/**
 * Removes all of `scratch` but the `kept` folders, whose work could not be saved. Returns false if
 * it had to leave files of another user's.
 */
export async function sweepScratch(scratch: string, kept: string[]): Promise<boolean> {
  return !basename(scratch).startsWith(SCRATCH_PREFIX) || removeExcept(scratch, kept);
}

async function removeExcept(path: string, kept: string[]): Promise<boolean> {
  if (kept.includes(path)) return true;
  if (!kept.some((folder) => isInside(path, folder))) return removeTree(path);
  const names = (await ifPresent(readdir(path))) ?? [];
  const removals = await Promise.all(names.map((name) => removeExcept(join(path, name), kept)));
  return removals.every(Boolean);
}
