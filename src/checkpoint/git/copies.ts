// Ignored files, such as .env, that the user asks to have in every trial.
import { constants, copyFile, mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { InputError } from "../../platform/errors";
import { isPortable } from "../../platform/paths";
import { foldersAbove } from "./staging";

/** Relative to `root`. A glob that matches nothing is most likely a typo that would spoil every trial. */
export async function filesToCopy(root: string, globs: string[]): Promise<string[]> {
  const matches = await Promise.all(
    globs.map(async (pattern) => {
      const paths = isPortable(pattern)
        ? await glob(pattern, { cwd: root, dot: true, ignore: ["**/.git/**", "**/.git"] })
        : [];
      if (paths.length > 0) return paths;
      throw new InputError(
        `There is nothing to copy for "${pattern}". Give a glob relative to ${root}, with forward slashes.`,
      );
    }),
  );
  return [...new Set(matches.flat())];
}

/** A copy never replaces one of the checkpoint's files, or passes through one of its links. */
export function withRoomIn(files: string[], copies: string[]): string[] {
  const taken = new Set(copies.length > 0 ? files : []);
  return copies.filter((path) => ![path, ...foldersAbove(path)].some((step) => taken.has(step)));
}

export async function copyFiles(from: string, to: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    await mkdir(dirname(join(to, path)), { recursive: true });
    await rm(join(to, path), { force: true });
    await copyFile(join(from, path), join(to, path), constants.COPYFILE_FICLONE);
  }
}
