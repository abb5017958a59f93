import { chmod, lstat, readdir, rm, rmdir, unlink } from "node:fs/promises";
import { sep } from "node:path";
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

/**
 * Many at once, since the disk can make each removal wait. Paths are bytes, since a name need not
 * be text.
 */
async function removeFolder(folder: Buffer): Promise<void> {
  await chmod(folder, 0o700);
  const entries = await readdir(folder, { withFileTypes: true, encoding: "latin1" });
  await Promise.allSettled(
    entries.map((entry) => {
      const path = Buffer.concat([folder, SEPARATOR, Buffer.from(entry.name, "latin1")]);
      return entry.isDirectory() ? removeFolder(path) : unlink(path);
    }),
  );
  await rmdir(folder);
}
