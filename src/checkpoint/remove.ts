import type { Dirent } from "node:fs";
import { chmod, lstat, readdir, rm, rmdir, unlink } from "node:fs/promises";
import { sep } from "node:path";
import pLimit from "p-limit";
import { hasCode, ifPresent } from "../platform/errors";

/**
 * Removes a file or folder, read-only parts included. A link is removed, and never followed.
 * Returns false if it had to leave something of another user's, such as a container writes.
 */
export async function removeTree(path: string): Promise<boolean> {
  // What this leaves because another process is at work there, `rm` waits out.
  await Promise.allSettled([removeIfFolder(path)]);
  try {
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
    return true;
  } catch (error) {
    if (hasCode(error, "EACCES", "EPERM")) return false;
    throw error;
  }
}

async function removeIfFolder(path: string): Promise<void> {
  if ((await ifPresent(lstat(path)))?.isDirectory()) await removeFolder(Buffer.from(path));
}

const SEPARATOR = Buffer.from(sep);
/** The disk can make each removal wait, so many are under way at once, but not a whole tree's. */
const inTurn = pLimit(8);

/** Paths are bytes, since a name need not be text. */
async function removeFolder(folder: Buffer): Promise<void> {
  const inner = await inTurn(removeFilesIn, folder);
  await Promise.allSettled(inner.map(removeFolder));
  await rmdir(folder);
}

/** Returns the folders that are left. */
async function removeFilesIn(folder: Buffer): Promise<Buffer[]> {
  await chmod(folder, 0o700);
  const entries = await readdir(folder, { withFileTypes: true, encoding: "latin1" });
  const pathOf = ({ name }: Dirent) =>
    Buffer.concat([folder, SEPARATOR, Buffer.from(name, "latin1")]);
  const files = entries.filter((entry) => !entry.isDirectory());
  await Promise.allSettled(files.map((file) => unlink(pathOf(file))));
  return entries.filter((entry) => entry.isDirectory()).map(pathOf);
}
