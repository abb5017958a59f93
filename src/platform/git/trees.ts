// Reads committed files and the differences between commits.
import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FileChange } from "../../evidence/checkpoint";
import type { Bundle, BundledFile } from "../bundle";
import { fieldsInput, git, gitBytes, type GitPlace } from "./run";
import { textOf } from "./text";

export const MODE = {
  absent: "000000",
  folder: "040000",
  file: "100644",
  executable: "100755",
  link: "120000",
  submodule: "160000",
} as const;

export interface Entry {
  mode: string;
  id: string;
}

/** Every file, link and submodule of a commit or tree, by path. */
export async function entriesAt(place: GitPlace, commit: string): Promise<Map<string, Entry>> {
  return listTree(place, ["-r", "--end-of-options", commit]);
}

export async function listFiles(place: GitPlace, commit: string): Promise<string[]> {
  const listing = await git(place, ["ls-tree", "-rz", "--full-tree", "--end-of-options", commit]);
  return Array.from(listing.matchAll(/(?:^|\0)\d+ blob \w+\t([^\0]+)/g), (line) => line[1] ?? "");
}

/** The file, link, folder or submodule at `path`. */
export async function entryAt(
  place: GitPlace,
  commit: string,
  path: string,
): Promise<Entry | undefined> {
  return (await listTree(place, ["--end-of-options", commit, path])).get(path);
}

async function listTree(place: GitPlace, args: string[]): Promise<Map<string, Entry>> {
  const env = { GIT_LITERAL_PATHSPECS: "1" };
  return parseEntries(await git(place, ["ls-tree", "-z", "--full-tree", ...args], { env }));
}

/** Reads what `ls-tree -z` and `ls-files -z --stage` print. */
export function parseEntries(listing: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const line = /(\d+) (?:[a-z]+ )?([0-9a-f]+)(?: \d)?\t([^\0]+)\0/g;
  for (const fields of listing.matchAll(line)) {
    entries.set(fields[3] ?? "", { mode: fields[1] ?? "", id: fields[2] ?? "" });
  }
  return entries;
}

export function treeOf(place: GitPlace, commit: string): Promise<string> {
  return git(place, ["rev-parse", `${commit}^{tree}`]);
}

/** A file as git stores it and as a diff shows it: a link's content is its target's name. */
export async function readFileAt(
  place: GitPlace,
  commit: string,
  path: string,
): Promise<BundledFile | undefined> {
  const entry = await entryAt(place, commit, path);
  if (!entry || entry.mode === MODE.folder || entry.mode === MODE.submodule) return undefined;
  const content = await gitBytes(place, ["cat-file", "blob", entry.id]);
  return fileOf(entry, content);
}

export function fileOf({ mode }: Entry, content: Uint8Array): BundledFile {
  return {
    content,
    executable: mode === MODE.executable,
    ...(mode === MODE.link && { link: true }),
  };
}

/** Files as a program would read them, through links inside the commit. Absent ones are skipped. */
export async function readFilesAt(
  place: GitPlace,
  commit: string,
  paths: string[],
): Promise<Bundle> {
  if (paths.length === 0) return new Map();
  const names = paths.map((path) => `${commit}:${path}`);
  const [entries, contents] = await Promise.all([
    entriesAt(place, commit),
    readBlobs(place, names),
  ]);
  const bundle: Bundle = new Map();
  for (const [index, path] of paths.entries()) {
    const content = contents[index];
    const executable = entries.get(path)?.mode === MODE.executable;
    if (content) bundle.set(path, { content, executable });
  }
  return bundle;
}

/** The content of each object, or undefined for a name that leads to no blob. */
export async function readBlobs(place: GitPlace, names: string[]): Promise<(Buffer | undefined)[]> {
  const input = fieldsInput(names);
  const batch = ["cat-file", "-z", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"];
  const output = await gitBytes(place, batch, { input });
  let offset = 0;
  return names.map((name) => {
    const missing = Buffer.from(`${name} missing\n`);
    if (missing.equals(output.subarray(offset, offset + missing.length))) {
      offset += missing.length;
      return undefined;
    }
    const start = output.indexOf("\n", offset) + 1;
    const [type, size] = output.toString("utf8", offset, start - 1).split(" ");
    const end = start + Number(size);
    offset = end + 1;
    return type === "blob" ? output.subarray(start, end) : undefined;
  });
}

export interface EntryChange {
  path: string;
  before: Entry;
  after: Entry;
}

/** Renames show as a removal and an addition. The side that lacks a path has the absent mode. */
export async function entriesChanged(
  place: GitPlace,
  from: string,
  to: string,
): Promise<EntryChange[]> {
  return parseChanges(textOf(await diffTree(place, ["-z", "--raw", "--no-renames"], from, to)));
}

/** Reads git's raw diff format, as `-z` gives it. */
export function parseChanges(raw: string): EntryChange[] {
  return Array.from(raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g), (fields) => {
    const [, oldMode = "", newMode = "", oldId = "", newId = "", path = ""] = fields;
    return { path, before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId } };
  });
}

export async function changesBetween(
  place: GitPlace,
  before: string,
  after: string,
): Promise<FileChange[]> {
  const format = ["-z", "--find-renames", "--raw", "--numstat"];
  // These names are for people to read, so bytes that are not text need not survive.
  const output = await diffTree(place, format, before, after);
  const fields = output.toString().split("\0").reverse();
  const next = () => fields.pop() ?? "";
  const changes: FileChange[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const status = STATUSES[next().split(" ")[4]?.[0] ?? ""] ?? "modified";
    changes.push({ ...(status === "renamed" && { from: next() }), path: next(), status });
  }
  // The line counts follow in the same order, with a rename's two paths as fields of their own.
  for (const change of changes) {
    const [added, removed] = next().split("\t");
    if (change.status === "renamed") fields.length -= 2;
    if (added === "-") continue;
    change.insertions = Number(added);
    change.deletions = Number(removed);
  }
  return changes;
}

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** A patch that `git apply` takes, binary files included. */
export function patchBetween(place: GitPlace, before: string, after: string): Promise<Buffer> {
  const format = ["--patch", "--binary", "--full-index", "--find-renames"];
  return diffTree(place, format, before, after);
}

function diffTree(place: GitPlace, format: string[], before: string, after: string) {
  const trees = ["--end-of-options", before, after, "--"];
  // Git would first read the index, which is most of the work in a large repository.
  const env = { GIT_INDEX_FILE: join(tmpdir(), randomUUID()) };
  return gitBytes(place, ["diff-tree", "-r", "--ignore-submodules=none", ...format, ...trees], {
    env,
  });
}
