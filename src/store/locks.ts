// A lock is a folder of inputs that never changes, named by the digest of its index.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Type } from "@sinclair/typebox";
import { Digest } from "../evidence/shapes";
import { jsonFile, type Bundle } from "../platform/bundle";
import { digest } from "../platform/digest";
import { parseDocument, readBytes } from "../platform/documents";
import { ifPresent, InputError } from "../platform/errors";
import { isPortable } from "../platform/paths";
import { publish } from "./publish";
import { lockFolder, type Store } from "./store";

/** Where a lock keeps each input. A grader's contract lies in the grader's folder. */
export const LOCKED = {
  manifest: "experiment.json",
  plan: "checkpoint.json",
  prompt: "prompt.md",
  harness: "harness",
  grader: "grader",
  contract: "contract.json",
};

const INDEX = "lock.json";

const LockIndex = Type.Object({
  schemaVersion: Type.Literal("forkpoint-lock.v1"),
  files: Type.Array(
    Type.Object({ path: Type.String(), digest: Digest, executable: Type.Boolean() }),
  ),
});

/** Returns the lock's digest. `verify` sees the files before they become a lock, and may throw. */
export async function writeLock(
  store: Store,
  files: Bundle,
  verify?: (folder: string) => Promise<unknown>,
): Promise<string> {
  const entries = [...files]
    .map(([path, { content, executable = false }]) => ({
      path,
      digest: digest(content),
      executable,
    }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const index = jsonFile({ schemaVersion: "forkpoint-lock.v1", files: entries });
  const lockDigest = digest(index.content);
  await publish(store, lockFolder(store, lockDigest), new Map([...files, [INDEX, index]]), verify);
  return lockDigest;
}

/** The lock's folder, once every file in it is found to be as it was locked. */
export async function openLock(store: Store, lockDigest: string): Promise<string> {
  const folder = lockFolder(store, lockDigest);
  const read = async (path: string, expected: string) => {
    const bytes = isPortable(path) ? await ifPresent(readFile(join(folder, path))) : undefined;
    if (bytes && digest(bytes) === expected) return bytes;
    throw new InputError(
      `The locked file ${join(folder, path)} ${bytes ? "was changed" : "is missing"}. ` +
        "Put it back, or remove its lock's folder and start a new comparison.",
    );
  };
  const index = parseDocument(await read(INDEX, lockDigest), LockIndex, `The lock ${folder}`);
  for (const file of index.files) await read(file.path, file.digest);
  return folder;
}

export function lockedPlan(store: Store, lockDigest: string): Promise<Buffer> {
  return readBytes(join(lockFolder(store, lockDigest), LOCKED.plan), "checkpoint plan");
}
