// Takes out of a used checkout all that was touched, so that git can put it back. Git alone would
// miss ignored files, nested repositories, permissions and edits that keep a file's size and time.
// The calls are synchronous, which is several times faster here, and pause between folders.
import { chmodSync, lstatSync, readdirSync, unlinkSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { removeTree } from "../remove";

/** A checkout as it was handed over. */
export interface Seal {
  /** By the file system's own clock. No program can set a change time back. */
  time: number;
  /** By path below the root, each with a leading slash. The root itself is "". */
  folders: Map<string, { inode: number; mode: number }>;
}

const FOLDERS_PER_BREATH = 32;

/** `marker` is a file that may be written, on the same file system. */
export async function sealOf(root: string, marker: string): Promise<Seal> {
  const folders: Seal["folders"] = new Map();
  const paths = [""];
  for (const path of paths) {
    const { ino: inode, mode } = lstatSync(root + path);
    folders.set(path, { inode, mode });
    for (const entry of readdirSync(root + path, { withFileTypes: true })) {
      // Node cannot open a name that is not UTF-8, so such a checkout is never recycled.
      if (entry.isDirectory() && !entry.name.includes("\ufffd"))
        paths.push(`${path}/${entry.name}`);
    }
    if (folders.size % FOLDERS_PER_BREATH === 0) await breathe();
  }
  await writeFile(marker, "sealed");
  return { time: (await stat(marker)).ctimeMs, folders };
}

/**
 * Moving a file changes its change time, and moving a folder is seen by its inode, so what is left
 * is as it was sealed. Returns the folders that anything was added to or taken from.
 */
export async function scrub(root: string, { time, folders }: Seal): Promise<Set<string>> {
  const disturbed = new Set<string>();
  let visited = 0;

  async function visit(folder: string): Promise<void> {
    if (++visited % FOLDERS_PER_BREATH === 0) await breathe();
    for (const name of readdirSync(root + folder)) {
      const path = `${folder}/${name}`;
      const stats = lstatSync(root + path);
      if (!stats.isDirectory()) {
        if (stats.ctimeMs < time) continue;
        unlinkSync(root + path);
      } else if (isSealed(path, stats)) {
        await visit(path);
        continue;
      } else await removeTree(root + path);
      disturbed.add(folder);
    }
  }

  function isSealed(path: string, stats = lstatSync(root + path)): boolean {
    const sealed = folders.get(path);
    if (!stats.isDirectory() || stats.ino !== sealed?.inode) return false;
    if (stats.mode !== sealed.mode) chmodSync(root + path, sealed.mode);
    if (stats.ctimeMs >= time) disturbed.add(path);
    return true;
  }

  if (isSealed("")) await visit("");
  else await removeTree(root);
  return disturbed;
}
