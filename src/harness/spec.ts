// Turns a variant's `harness=…` into the files that it changes at one checkpoint.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { Overlay } from "../checkpoint/adapter";
import { glanceAt } from "../checkpoint/plan";
import { InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { isInside, liesAtAny, portableWithin } from "../platform/paths";
import { readHarnessFolder } from "./folder";
import { emptyHarness, REPOSITORY_HARNESS, type Harness } from "./harness";
import { swapInstructions, type Files } from "./swap";

export interface ResolvedHarness {
  harness: Harness;
  label: string;
  /** Absolute paths of the folders that trials must not see. */
  sources: string[];
}

const WORKTREE = "@worktree";
/** Before a folder, lays it over the working tree's instructions and not over the checkpoint's. */
const OVER_WORKTREE = `${WORKTREE}+`;
const NONE = "none";

const NO_FILES: Files = { list: () => Promise.resolve([]), read: () => Promise.resolve(undefined) };

/**
 * `spec` is `repository`, `none`, `@worktree`, `@REV`, or a folder relative to the root. The files
 * in the folders of `siblings`, the other variants' specs, are not the repository's instructions.
 */
export async function resolveHarness(
  repository: Repository,
  checkpoint: Files,
  spec: string,
  siblings: string[] = [],
): Promise<ResolvedHarness> {
  const folders = [spec, ...siblings].flatMap((each) => {
    const folder = folderOf(each);
    return (folder && portableWithin(repository.root, resolve(repository.root, folder))) ?? [];
  });
  const swapFor = (source: Files) =>
    swapInstructions(without(folders, checkpoint), without(folders, source));
  const named = (label: string, overlay: Overlay, sources: string[] = []) => {
    return { harness: { overlay, skills: [] }, label, sources };
  };

  const label = folderOf(spec);
  if (label !== undefined) {
    const folder = resolve(repository.root, label);
    if (isInside(folder, repository.root)) {
      throw new InputError(
        `The harness folder ${folder} holds the whole repository. ` +
          `Name a folder of instruction files, or use ${WORKTREE}.`,
      );
    }
    const { overlay } = await readHarnessFolder(folder);
    const below = label === spec ? undefined : await swapFor(await glanceAt(repository));
    return named(label, below ? layOver(below, overlay) : overlay, [await realpath(folder)]);
  }
  if (spec === REPOSITORY_HARNESS) return named("the repository's", emptyHarness().overlay);
  if (spec === NONE) return named(NONE, await swapFor(NO_FILES));
  if (spec === WORKTREE) {
    return named("as in the working tree", await swapFor(await glanceAt(repository)));
  }
  const revision = spec.slice(1) || "HEAD";
  const overlay = await swapFor(await glanceAt(repository, revision));
  return named(revision === "HEAD" ? "as committed" : `as of ${revision}`, overlay);
}

/** The spec that gives an old checkpoint the instructions that `spec` gives the working tree. */
export function asOfToday(spec = REPOSITORY_HARNESS): string {
  if (spec === REPOSITORY_HARNESS) return WORKTREE;
  return namesFolder(spec) ? OVER_WORKTREE + spec : spec;
}

export function namesFolder(spec: string): boolean {
  return folderOf(spec) === spec;
}

function folderOf(spec: string): string | undefined {
  if (spec.startsWith(OVER_WORKTREE)) return spec.slice(OVER_WORKTREE.length);
  return spec.startsWith("@") || spec === NONE || spec === REPOSITORY_HARNESS ? undefined : spec;
}

function without(folders: string[], files: Files): Files {
  return {
    list: async () => (await files.list()).filter((path) => !liesAtAny(folders, path)),
    read: (path) => files.read(path),
  };
}

function layOver(below: Overlay, above: Overlay): Overlay {
  const kept = [...below.write].filter(([path]) => !liesAtAny(above.remove, path));
  const remove = [...below.remove.filter((path) => !above.write.has(path)), ...above.remove];
  return { write: new Map([...kept, ...above.write]), remove };
}
