// The calls are synchronous, which takes a third of the processor time, and pause now and then.
import { chmodSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { lstat, rm } from "node:fs/promises";
import { sep } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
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
const FILES_PER_BREATH = 500;

/** Paths are bytes, since a name need not be text. */
async function removeFolder(folder: Buffer): Promise<void> {
  chmodSync(folder, 0o700);
  const entries = readdirSync(folder, { withFileTypes: true, encoding: "latin1" });
  for (const [index, entry] of entries.entries()) {
    if (index % FILES_PER_BREATH === 0) await breathe();
    const path = Buffer.concat([folder, SEPARATOR, Buffer.from(entry.name, "latin1")]);
    if (entry.isDirectory()) await removeFolder(path);
    else unlinkSync(path);
  }
  rmdirSync(folder);
}
