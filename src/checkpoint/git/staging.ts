// Compares the files on disk with an index of our own, or brings it up to date with them.
import { statSync } from "node:fs";
import { join } from "node:path";
import { fieldsInput, git, gitFields, type GitPlace } from "../../platform/git/run";
import {
  MODE,
  parseChanges,
  parseEntries,
  type Entry,
  type EntryChange,
} from "../../platform/git/trees";
import { withSpareIndex } from "./commits";
import { absent } from "./edit-tree";

export interface Untracked {
  /** More ignore rules, as in .gitignore. */
  exclude?: string[];
  /** Passes over linked worktrees, which hold other states of the same project. */
  withoutWorktrees?: boolean;
  /** Collects the folders that may not be read, which are passed over. Each ends in a slash. */
  closed?: Set<string>;
}

interface Staging extends Untracked {
  /** More files to stage, ignored or not. */
  also?: string[];
  /** Untracked files, and folders with a closing slash, to pass over. */
  except?: string[];
}

export async function stageChanges(place: GitPlace, staging: Staging = {}): Promise<void> {
  const { gone, present } = await suspectsIn(place, staging);
  await updateIndex(place, ["--force-remove"], gone);
  await updateIndex(place, TAKE_IN, present);
}

/** How the files differ from the index. Only those files are staged, in an index of their own. */
export async function changesOnDisk(place: GitPlace, staging: Staging): Promise<EntryChange[]> {
  const { known, present, gone } = await suspectsIn(place, staging);
  const now = await withSpareIndex(place, async (spare) => {
    // What a file was decides how its line ends and its mode are read.
    const seeds = present.flatMap((path) => {
      const entry = known.get(path);
      return entry ? `${entry.mode} ${entry.id}\t${path}` : [];
    });
    await setInIndex(spare, seeds);
    await updateIndex(spare, TAKE_IN, present);
    return parseEntries(await git(spare, ["ls-files", "-z", "--stage"]));
  });
  return [...gone, ...present].toSorted().flatMap((path) => {
    const [before, after] = [known.get(path), now.get(path)];
    const either = before ?? after;
    if (!either || (before?.id === after?.id && before?.mode === after?.mode)) return [];
    return { path, before: before ?? absent(either), after: after ?? absent(either) };
  });
}

const TAKE_IN = ["--add", "--remove", "--replace"];

/** The paths that may have changed, and what the index has for those that it knows. */
async function suspectsIn(place: GitPlace, staging: Staging) {
  const [raw, untracked] = await Promise.all([
    git(place, ["diff-files", "-z", "--raw", "--ignore-submodules=dirty"], noticingClosed(staging)),
    untrackedFiles(place, staging),
  ]);
  const except = new Set([...(staging.except ?? []), ...(staging.closed ?? [])]);
  const isWanted = (path: string) =>
    !except.has(path) && !foldersAbove(path).some((folder) => except.has(`${folder}/`));
  const known = new Map<string, Entry>();
  const gone: string[] = [];
  const present = [...untracked.filter(isWanted), ...(staging.also ?? [])];
  for (const { path, before, after } of parseChanges(raw)) {
    known.set(path, before);
    (after.mode === MODE.absent ? gone : present).push(path);
  }
  return { known, gone, present };
}

/** Each line is an entry as `ls-files --stage` prints it. */
export async function setInIndex(place: GitPlace, lines: string[]): Promise<void> {
  if (lines.length === 0) return;
  await git(place, ["update-index", "-z", "--index-info"], { input: fieldsInput(lines) });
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
    const closed = new Set<string>();
    const files = await untrackedFiles({ root }, { ...options, closed }, "--cached");
    for (const inner of closed) options.closed?.add(folder + inner);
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

function listOthers(place: GitPlace, options: Untracked, flags: string[]) {
  const rules = [
    "--exclude-standard",
    ...(options.exclude ?? []).map((rule) => `--exclude=${rule}`),
  ];
  const list = ["ls-files", "-z", "--others", ...rules, ...flags];
  return gitFields(place, list, noticingClosed(options));
}

/** Git names the folder itself, or a file in it that it could not reach. */
const DENIED = /^(?:warning: [a-z ]+ ')?([^/\n].*)\/.*: Permission denied$/gm;

function noticingClosed({ closed }: Untracked) {
  const onWarnings = (text: string) => {
    for (const [, folder = ""] of text.matchAll(DENIED)) closed?.add(`${folder}/`);
  };
  return { onWarnings };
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
