// Brings an index of our own up to date with the files on disk.
import { join } from "node:path";
import { git, gitFields, type GitPlace } from "../../platform/git/run";
import { liesAtAny } from "../../platform/paths";

export interface Staging {
  /** More files to stage, ignored or not. */
  also?: string[];
  /** Untracked files and folders to pass over. */
  except?: string[];
}

export async function stageChanges(
  place: GitPlace,
  { also = [], except = [] }: Staging = {},
): Promise<void> {
  const [changes, untracked] = await Promise.all([
    git(place, ["diff-files", "-z", "--name-status", "--ignore-submodules=dirty"]),
    untrackedFiles(place),
  ]);
  const gone: string[] = [];
  const present = [...untracked.filter((path) => !liesAtAny(except, path)), ...also];
  for (const [, status, path = ""] of changes.matchAll(/(\w)\0([^\0]+)\0/g)) {
    (status === "D" ? gone : present).push(path);
  }
  const update = async (flags: string[], paths: string[]) => {
    const input = paths.map((path) => `${path}\0`).join("");
    if (input) await git(place, ["update-index", ...flags, "-z", "--stdin"], { input });
  };
  await update(["--force-remove"], gone);
  await update(["--add", "--remove", "--replace"], present);
}

/** With the files of nested repositories, which `git add` would leave out. */
export async function untrackedFiles(place: GitPlace, ...more: string[]): Promise<string[]> {
  const listed = await gitFields(place, [
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    ...more,
  ]);
  const isNested = (path: string) => path.endsWith("/");
  const nested = await Promise.all(
    listed.filter(isNested).map(async (folder) => {
      const files = await untrackedFiles({ root: join(place.root, folder) }, "--cached");
      return files.map((path) => folder + path);
    }),
  );
  return [...listed.filter((path) => !isNested(path)), ...nested.flat()];
}

/** The files and folders that an ignore rule matches. A folder ends in a slash. */
export async function ignoredPaths(place: GitPlace): Promise<string[]> {
  const listed = await gitFields(place, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  // A folder that only holds ignored things is listed too, along with those.
  return listed.filter(
    (path, index) => !(path.endsWith("/") && listed[index + 1]?.startsWith(path)),
  );
}
