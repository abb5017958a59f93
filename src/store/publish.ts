import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeBundle, type Bundle } from "../platform/bundle";
import { hasCode, ifPresent } from "../platform/errors";
import type { Store } from "./store";

const ABANDONED_AFTER_MS = 60 * 60 * 1000;

/**
 * Makes `folder` appear whole or not at all. `verify` sees the files first, and may throw.
 * Returns false, and changes nothing, if the folder already exists.
 */
export async function publish(
  store: Store,
  folder: string,
  files: Bundle,
  verify?: (staged: string) => Promise<unknown>,
): Promise<boolean> {
  await mkdir(stagingFolder(store), { recursive: true });
  const staged = await mkdtemp(join(stagingFolder(store), "new-"));
  try {
    await writeBundle(staged, files);
    await verify?.(staged);
    await mkdir(dirname(folder), { recursive: true });
    return await rename(staged, folder).then(
      () => true,
      async (error: unknown) => {
        // Windows says EPERM where others say that the folder is not empty.
        const taken =
          hasCode(error, "ENOTEMPTY", "EEXIST", "EPERM") && (await ifPresent(stat(folder)));
        if (!taken) throw error;
        return false;
      },
    );
  } finally {
    await rm(staged, { recursive: true, force: true });
  }
}

/** Makes `folder` vanish whole, even if the process dies while its files are removed. */
export async function withdraw(store: Store, folder: string): Promise<void> {
  await mkdir(stagingFolder(store), { recursive: true });
  const staged = await mkdtemp(join(stagingFolder(store), "old-"));
  await ifPresent(rename(folder, join(staged, "files")));
  await rm(staged, { recursive: true, force: true });
}

/** Removes what killed processes left half written. */
export async function sweepStaging(store: Store): Promise<void> {
  for (const name of (await ifPresent(readdir(stagingFolder(store)))) ?? []) {
    const path = join(stagingFolder(store), name);
    const age = Date.now() - ((await ifPresent(stat(path)))?.mtimeMs ?? Date.now());
    if (age > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
}

function stagingFolder(store: Store): string {
  return join(store.root, "staging");
}
