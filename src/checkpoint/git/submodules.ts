// A trial gets the files of each submodule that the user has checked out, as ordinary files. It
// then needs no network, and no second repository to seal.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../platform/errors";
import { locateRepository, type Repository } from "../../platform/git/repository";
import { gitFields } from "../../platform/git/run";
import { entriesAt, MODE, type Entry } from "../../platform/git/trees";
import { commitTree, dateOf, sendObjects } from "./commits";
import { snapshot } from "./snapshot";

/** By a submodule's path, a commit in the outermost repository that holds its working tree. */
export type SubmoduleWork = Record<string, string>;

interface Submodule {
  path: string;
  /** The folder of its objects. */
  objects: string;
  /** By their path in the outermost repository. */
  entries: [string, Entry][];
}

/** Outer ones come before those nested in them. */
export async function submodulesIn(
  outermost: Repository,
  entries: Iterable<[string, Entry]>,
  work: SubmoduleWork,
): Promise<Submodule[]> {
  const found: Submodule[] = [];
  for (const [path, { mode, id }] of entries) {
    if (mode !== MODE.submodule) continue;
    const root = join(outermost.root, path);
    const edited = Object.hasOwn(work, path) ? work[path] : undefined;
    const isCheckedOut = existsSync(join(root, ".git"));
    if (!isCheckedOut && !edited) continue;
    const repository = isCheckedOut ? await locateRepository(root) : outermost;
    const own = await entriesAt(edited ? outermost : repository, edited ?? id).catch(
      (cause: unknown) => {
        throw new InputError(
          `The submodule ${path} lacks the checkpoint's commit ${id}. Run \`git fetch\` in it.`,
          { cause },
        );
      },
    );
    const files = Array.from(own, ([name, entry]): [string, Entry] => [`${path}/${name}`, entry]);
    found.push({ path, objects: join(repository.commonDir, "objects"), entries: files });
    found.push(...(await submodulesIn(outermost, files, work)));
  }
  return found;
}

/** Takes the uncommitted work in submodules into the outermost repository, where a ref can pin it. */
export async function saveSubmoduleWork(
  outermost: Repository,
  repository = outermost,
  prefix = "",
): Promise<SubmoduleWork> {
  if (!existsSync(join(repository.root, ".gitmodules"))) return {};
  const status = ["status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=none"];
  const work: SubmoduleWork = {};
  for (const line of await gitFields(repository, status)) {
    const path = HAS_UNCOMMITTED_WORK.exec(line)?.[1];
    if (!path) continue;
    const inner = await locateRepository(join(repository.root, path));
    const { working } = await snapshot(inner, {});
    await sendObjects(inner, outermost, [working]);
    const date = await dateOf(inner, "HEAD");
    work[prefix + path] = await commitTree(outermost, working, [], "Uncommitted work", date);
    Object.assign(work, await saveSubmoduleWork(outermost, inner, `${prefix}${path}/`));
  }
  return work;
}

/** The status of a submodule with modified (M) or untracked (U) files, and its path. */
const HAS_UNCOMMITTED_WORK = /^1 \S+ S.(?:M.|.U) (?:\S+ ){5}(.+)/s;
