// A trial gets the files of each submodule that the user has checked out, as ordinary files. It
// then needs no network, and no second repository to seal.
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent, InputError } from "../../platform/errors";
import { locateRepository } from "../../platform/git/repository";
import { entriesAt, MODE, type Entry } from "../../platform/git/trees";

interface Submodule {
  path: string;
  /** The folder of its objects. */
  objects: string;
  /** By their path in the outermost repository. */
  entries: [string, Entry][];
}

/** Outer ones come before those nested in them. */
export async function submodulesIn(
  root: string,
  entries: Iterable<[string, Entry]>,
): Promise<Submodule[]> {
  const found: Submodule[] = [];
  for (const [path, { mode, id }] of entries) {
    if (mode !== MODE.submodule || !(await ifPresent(lstat(join(root, path, ".git"))))) continue;
    const repository = await locateRepository(join(root, path));
    const own = await entriesAt(repository, id).catch((cause: unknown) => {
      throw new InputError(
        `The submodule ${path} lacks the checkpoint's commit ${id}. Run \`git fetch\` in it.`,
        { cause },
      );
    });
    const files = Array.from(own, ([name, entry]): [string, Entry] => [`${path}/${name}`, entry]);
    found.push({ path, objects: join(repository.commonDir, "objects"), entries: files });
    found.push(...(await submodulesIn(root, files)));
  }
  return found;
}
