// The history that trials may see: a pack of recent commits, and nothing that came after.
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent, InputError } from "../../platform/errors";
import type { Repository } from "../../platform/git/repository";
import { git, type GitPlace } from "../../platform/git/run";

const DEPTH = 50;

interface Ancestry {
  /** The newest commit that trials see. Absent when every recent one holds something left out. */
  tip?: string;
  /** The commits whose parents trials do not see. */
  shallow: string[];
  /** Every object, as `rev-list --objects` prints them. */
  objects: string;
}

export async function ancestryOf(
  place: GitPlace,
  commit: string,
  leaveOut: string[],
): Promise<Ancestry> {
  const listed = await git(place, [
    "rev-list",
    "--date-order",
    "--parents",
    `--max-count=${DEPTH}`,
    commit,
  ]);
  const recent = listed.split("\n").map((line) => line.split(" "));
  const older = recent.slice(await countHolding(place, recent, leaveOut));
  // Children come before their parents, so one pass finds all that the first one reaches.
  const reached = new Set(older[0]);
  const chain: string[][] = [];
  for (const [id = "", ...parents] of older) {
    if (!reached.has(id)) continue;
    chain.push([id, ...parents]);
    for (const parent of parents) reached.add(parent);
  }

  // A partial clone lacks older files, and may lack those of every commit but the checkpoint.
  for (const commits of [chain, chain.slice(0, 1)].filter(({ length }) => length > 0)) {
    const ids = commits.map(([id = ""]) => id);
    const objects = await objectsOf(place, ["--no-walk", ...ids]);
    if (objects === undefined) continue;
    const isCut = ([, ...parents]: string[]) =>
      !parents[0] || parents.some((parent) => !ids.includes(parent));
    return { tip: ids[0], shallow: commits.filter(isCut).map(([id = ""]) => id), objects };
  }
  return { shallow: [], objects: "" };
}

/** A partial clone, which marks its packs as promised, may lack files of the checkpoint itself. */
export async function refuseMissingFiles(repository: Repository, commit: string): Promise<void> {
  const packs = await ifPresent(readdir(join(repository.commonDir, "objects", "pack")));
  if (packs?.some((name) => name.endsWith(".promisor"))) {
    await objectsAdded(repository, `${commit}^{tree}`);
  }
}

/** The objects that `commit` adds to `tip`. */
export async function objectsAdded(place: GitPlace, commit: string, tip?: string): Promise<string> {
  const objects = await objectsOf(place, [commit, ...(tip ? [`^${tip}`] : [])]);
  if (objects !== undefined) return objects;
  throw new InputError(
    "Some of the checkpoint's files are not in this clone, as in a partial one. " +
      "Check that commit out in full once, or run `git fetch --refetch --no-filter`.",
  );
}

/** Makes `folder` an object store that holds these objects and no others. */
export async function packInto(place: GitPlace, folder: string, objects: string): Promise<string> {
  await mkdir(join(folder, "pack"), { recursive: true });
  const pack = [
    "pack-objects",
    "--quiet",
    "--window=0",
    "--compression=1",
    join(folder, "pack", "pack"),
  ];
  if (objects) await git(place, pack, { input: `${objects}\n` });
  return folder;
}

/** Undefined if any is missing. */
async function objectsOf(place: GitPlace, revisions: string[]): Promise<string | undefined> {
  const objects = await git(place, [
    "rev-list",
    "--objects",
    "--no-object-names",
    "--missing=print",
    ...revisions,
  ]);
  return /^\?/m.test(objects) ? undefined : objects;
}

/** How many commits must go, from the newest, until none holds any of these paths. */
async function countHolding(
  place: GitPlace,
  commits: string[][],
  paths: string[],
): Promise<number> {
  const names = paths.filter((path) => !path.includes("\n"));
  if (names.length === 0) return 0;
  const input = commits.flatMap(([id = ""]) => names.map((path) => `${id}:${path}\n`)).join("");
  const answers = await git(place, ["cat-file", "--batch-check=found"], { input });
  return Math.ceil((answers.split("\n").lastIndexOf("found") + 1) / names.length);
}
