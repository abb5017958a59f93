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

/** Removes all of `scratch` but the `kept` folders, whose work could not be saved. */
export async function sweepScratch(scratch: string, kept: string[]): Promise<void> {
  if (basename(scratch).startsWith(SCRATCH_PREFIX)) await removeExcept(scratch, kept);
}

async function removeExcept(path: string, kept: string[]): Promise<void> {
  if (kept.includes(path)) return;
  if (!kept.some((folder) => isInside(path, folder))) return removeTree(path);
  for (const name of (await ifPresent(readdir(path))) ?? [])
    await removeExcept(join(path, name), kept);
}
