// Takes out of a used checkout all that was touched, so that git can put it back. Git alone would
// miss ignored files, nested repositories, permissions and edits that keep a file's size and time.
// The calls are synchronous, which is several times faster here, and pause between folders.
import { chmodSync, lstatSync, readdirSync, unlinkSync, type Stats } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { removeTree } from "../remove";

/** A checkout as it was handed over. */
export interface Seal {
  /** By the file system's own clock. No program can set a change time back. */
  time: number;
  /** By path below the root, each with a leading slash. The root itself is "". */
  folders: Map<string, { inode: number; mode: number; files: string[]; inner: string[] }>;
}

interface Damage {
  /** The folders that anything was added to or taken from. */
  disturbed: Set<string>;
  /** Sealed files that are gone, relative to the root. Absent if whole folders are gone too. */
  missing?: string[];
}

const FOLDERS_PER_BREATH = 32;

/** `marker` is a file that may be written, on the same file system. */
export async function sealOf(marker: string, folders: Seal["folders"]): Promise<Seal> {
  await writeFile(marker, "sealed");
  return { time: (await stat(marker)).ctimeMs, folders };
}

export async function foldersOf(root: string): Promise<Seal["folders"]> {
  const folders: Seal["folders"] = new Map();
  const paths = [""];
  for (const path of paths) {
    const { ino: inode, mode } = lstatSync(root + path);
    const [files, inner]: [string[], string[]] = [[], []];
    for (const entry of readdirSync(root + path, { withFileTypes: true })) {
      // Node cannot open a name that is not UTF-8, so a checkout with one is never recycled.
      (entry.isDirectory() && !entry.name.includes("\ufffd") ? inner : files).push(entry.name);
    }
    for (const name of inner) paths.push(`${path}/${name}`);
    folders.set(path, { inode, mode, files, inner });
    if (folders.size % FOLDERS_PER_BREATH === 0) await breathe();
  }
  return folders;
}

/**
 * Moving a file changes its change time, and moving a folder is seen by its inode, so what is left
 * is as it was sealed.
 */
export async function scrub(root: string, { time, folders }: Seal): Promise<Damage> {
  const disturbed = new Set<string>();
  const missing: string[] = [];
  let visited = 0;

  async function visit(folder: string, stats: Stats): Promise<void> {
    const sealed = folders.get(folder);
    if (!stats.isDirectory() || stats.ino !== sealed?.inode) {
      if (await removeTree(root + folder)) return;
      throw new Error(`${root + folder} cannot be removed.`);
    }
    if (++visited % FOLDERS_PER_BREATH === 0) await breathe();
    if (stats.mode !== sealed.mode) chmodSync(root + folder, sealed.mode);

    const hasSealedNames = stats.ctimeMs < time;
    const names = hasSealedNames ? [...sealed.files, ...sealed.inner] : readdirSync(root + folder);
    const kept: string[] = [];
    for (const name of names) {
      const path = `${folder}/${name}`;
      const inner = lstatSync(root + path);
      if (inner.isDirectory()) await visit(path, inner);
      else if (inner.ctimeMs < time) kept.push(name);
      else unlinkSync(root + path);
    }
    if (hasSealedNames && kept.length === sealed.files.length) return;
    disturbed.add(folder);
    const untouched = new Set(kept);
    for (const name of sealed.files) {
      if (!untouched.has(name)) missing.push(`${folder}/${name}`.slice(1));
    }
  }

  await visit("", lstatSync(root));
  return { disturbed, missing: visited === folders.size ? missing : undefined };
}
