import { chmod, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { hasCode, ifPresent } from "../platform/errors";

/** Removes a file or folder, read-only parts included. A link is removed, and never followed. */
export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM", "ENOTEMPTY")) throw error;
    await makeWritable(path);
    await remove();
  }
}

async function makeWritable(path: string): Promise<void> {
  if (!(await ifPresent(lstat(path)))?.isDirectory()) return;
  await chmod(path, 0o700);
  for (const name of (await ifPresent(readdir(path))) ?? []) await makeWritable(join(path, name));
}
