// Reads and writes in a folder that an agent has had its way with. No link there is ever followed.
import { chmod, lstat, mkdir, readFile, readlink, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LIMITS } from "../evidence/limits";
import type { BundledFile } from "../platform/bundle";
import { ifPresent } from "../platform/errors";

/** Puts each file in place of whatever is at its path, and removes those given as undefined. */
export async function layFiles(
  root: string,
  files: (readonly [path: string, file: BundledFile | undefined])[],
): Promise<void> {
  for (const [path, file] of files) {
    if (!file && !(await isReachable(root, path))) continue;
    for (const folder of foldersAbove(root, path)) await makeWritableFolder(folder);
    const target = join(root, path);
    // Writing in place would go through a symbolic or a hard link.
    await rm(target, { recursive: true, force: true });
    if (file?.link) await symlink(Buffer.from(file.content), target);
    else if (file) await writeFile(target, file.content, { mode: file.executable ? 0o755 : 0o644 });
  }
}

/** Undefined for anything but a link or a file of a size that can be held in memory. */
export async function readWithin(root: string, path: string): Promise<BundledFile | undefined> {
  const target = join(root, path);
  const stats = (await isReachable(root, path)) ? await ifPresent(lstat(target)) : undefined;
  if (stats?.isSymbolicLink()) return { content: await readlink(target, "buffer"), link: true };
  if (!stats?.isFile() || stats.size > LIMITS.bundleBytes) return undefined;
  return { content: await readFile(target), executable: (stats.mode & 0o100) !== 0 };
}

async function isReachable(root: string, path: string): Promise<boolean> {
  for (const folder of foldersAbove(root, path)) {
    if (!(await ifPresent(lstat(folder)))?.isDirectory()) return false;
  }
  return true;
}

async function makeWritableFolder(folder: string): Promise<void> {
  const stats = await ifPresent(lstat(folder));
  if (stats?.isDirectory()) return chmod(folder, stats.mode | 0o700);
  await rm(folder, { force: true });
  await mkdir(folder);
}

/** From the top down, without `root`. */
function foldersAbove(root: string, path: string): string[] {
  const names = path.split("/").slice(0, -1);
  return names.map((_, index) => join(root, ...names.slice(0, index + 1)));
}
