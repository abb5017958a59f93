import { chmod, lstat, readdir, rm, rmdir, unlink } from "node:fs/promises";
import { sep } from "node:path";
import { hasCode, ifPresent } from "../platform/errors";

/** Removes a file or folder, read-only parts included. A link is removed, and never followed. */
export async function removeTree(path: string): Promise<void> {
  try {
    if ((await ifPresent(lstat(path)))?.isDirectory()) await removeFolder(Buffer.from(path));
  } catch (error) {
    // Another process is at work there, which `rm` waits out.
    if (!hasCode(error, "ENOENT", "ENOTEMPTY", "EBUSY", "EPERM")) throw error;
  }
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

const SEPARATOR = Buffer.from(sep);

/**
 * Many at once, since the disk can make each removal wait. Paths are bytes, since a name need not
 * be text.
 */
async function removeFolder(folder: Buffer): Promise<void> {
  await chmod(folder, 0o700);
  const entries = await readdir(folder, { withFileTypes: true, encoding: "latin1" });
  const removals = entries.map((entry) => {
    const path = Buffer.concat([folder, SEPARATOR, Buffer.from(entry.name, "latin1")]);
    return entry.isDirectory() ? removeFolder(path) : unlink(path);
  });
  // None may still be under way when a failure is reported.
  await Promise.allSettled(removals);
  await Promise.all(removals);
  await rmdir(folder);
}
