// Brings an index of our own up to date with the files on disk.
import { statSync } from "node:fs";
import { join } from "node:path";
import { fieldsInput, git, gitFields, type GitPlace } from "../../platform/git/run";

export interface Untracked {
  /** More ignore rules, as in .gitignore. */
  exclude?: string[];
  /** Passes over linked worktrees, which hold other states of the same project. */
  withoutWorktrees?: boolean;
}

interface Staging extends Untracked {
  /** More files to stage, ignored or not. */
  also?: string[];
  /** Untracked files, and folders with a closing slash, to pass over. */
  except?: string[];
}

export async function stageChanges(place: GitPlace, staging: Staging = {}): Promise<void> {
  const [changes, untracked] = await Promise.all([
    git(place, ["diff-files", "-z", "--name-status", "--ignore-submodules=dirty"]),
    untrackedFiles(place, staging),
  ]);
  const except = new Set(staging.except);
  const isWanted = (path: string) =>
    !except.has(path) && !foldersAbove(path).some((folder) => except.has(`${folder}/`));
  const gone: string[] = [];
  const present = [...untracked.filter(isWanted), ...(staging.also ?? [])];
  for (const [, status, path = ""] of changes.matchAll(/(\w)\0([^\0]+)\0/g)) {
    (status === "D" ? gone : present).push(path);
  }
  await updateIndex(place, ["--force-remove"], gone);
  await updateIndex(place, ["--add", "--remove", "--replace"], present);
}

export async function updateIndex(place: GitPlace, flags: string[], paths: string[]) {
  if (paths.length === 0) return;
  await git(place, ["update-index", ...flags, "-z", "--stdin"], { input: fieldsInput(paths) });
}

/** With the files of nested repositories, which `git add` would leave out. */
export async function untrackedFiles(
  place: GitPlace,
  options: Untracked,
  ...flags: string[]
): Promise<string[]> {
  const listed = await listOthers(place, options, flags);
  const nested: string[][] = [];
  for (const folder of listed.filter((path) => path.endsWith("/"))) {
    const root = join(place.root, folder);
    if (options.withoutWorktrees && statSync(join(root, ".git")).isFile()) continue;
    const files = await untrackedFiles({ root }, options, "--cached");
    nested.push(
      await withoutIgnored(
        place,
        files.map((path) => folder + path),
      ),
    );
  }
  return [...listed.filter((path) => !path.endsWith("/")), ...nested.flat()];
}

/** The files and folders that an ignore rule matches. A folder ends in a slash. */
export async function ignoredPaths(place: GitPlace, options: Untracked): Promise<string[]> {
  const listed = await listOthers(place, options, ["--ignored", "--directory"]);
  // A folder that only holds ignored things is listed too, along with those.
  return listed.filter(
    (path, index) => !(path.endsWith("/") && listed[index + 1]?.startsWith(path)),
  );
}

function listOthers(place: GitPlace, { exclude = [] }: Untracked, flags: string[]) {
  const rules = ["--exclude-standard", ...exclude.map((rule) => `--exclude=${rule}`)];
  return gitFields(place, ["ls-files", "-z", "--others", ...rules, ...flags]);
}

/** A nested repository knows nothing of the ignore rules around it. */
async function withoutIgnored(place: GitPlace, paths: string[]): Promise<string[]> {
  // The prefix keeps a name that starts with a colon from being read as a pattern.
  const input = fieldsInput(paths.map((path) => `./${path}`));
  const check = ["check-ignore", "--no-index", "-z", "--stdin"];
  const ignored = new Set(await gitFields(place, check, { input, allow: [1] }));
  return paths.filter((path) => !ignored.has(`./${path}`));
}

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
