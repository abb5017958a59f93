// The commits in a bundle: Forkpoint's own, on top of history that a colleague already has.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listOf } from "../evidence/phrases";
import { InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { git, gitBytes, GitError, type GitPlace } from "../platform/git/run";
import type { Scrub } from "./scrub";

/** A commit cannot be scrubbed and stay itself, so one that would need it stays behind. */
export async function cleanRefs(
  repository: Repository,
  refs: Map<string, string>,
  scrub: Scrub,
): Promise<Record<string, string>> {
  const tainted = new Set<string>();
  for (const { commit, parents } of await ownCommits(repository, [...refs.values()])) {
    const inherits = parents.some((parent) => tainted.has(parent));
    const added = inherits ? "" : await addedText(repository, commit);
    if (inherits || scrub(added) !== added) tainted.add(commit);
  }
  return Object.fromEntries([...refs].filter(([, commit]) => !tainted.has(commit)));
}

export async function packCommits(repository: Repository, tips: string[]) {
  const own = await ownCommits(repository, tips);
  const carried = new Set(own.map(({ commit }) => commit));
  const named = new Set([...tips, ...own.flatMap(({ parents }) => parents)]);
  const requires = [...named].filter((commit) => !carried.has(commit));
  const input = linesOf([...carried, ...requires.map((commit) => `^${commit}`)]);
  const pack = await gitBytes(repository, ["pack-objects", "--revs", "--stdout", "-q"], { input });
  return { requires, pack };
}

/** Checks the pack in a folder of its own, so that a bad one leaves nothing in the repository. */
export async function verifyPack(
  repository: Repository,
  { requires, pack, tips }: { requires: string[]; pack: Uint8Array; tips: string[] },
): Promise<void> {
  const absent = (await notCommits(repository, requires)).map((commit) => commit.slice(0, 12));
  if (absent.length > 0) {
    throw new InputError(
      `The bundle builds on ${listOf(absent.slice(0, 3))}, which this repository does not have. ` +
        "Open it in a clone of the same repository, once the branch is pushed and fetched.",
    );
  }
  const objects = await mkdtemp(join(tmpdir(), "forkpoint-import-"));
  try {
    await Promise.all(["info", "pack"].map((name) => mkdir(join(objects, name))));
    await writeFile(join(objects, "info", "alternates"), join(repository.commonDir, "objects"));
    const quarantine = { root: repository.root, env: { GIT_OBJECT_DIRECTORY: objects } };
    await addPack(quarantine, pack);
    const [missing] = await notCommits(quarantine, tips);
    if (missing) throw new InputError(`The bundle lacks the commit ${missing}. Export it again.`);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(`The bundle's commits are damaged. ${error.message}`);
  } finally {
    await rm(objects, { recursive: true, force: true });
  }
}

/** `--strict` refuses broken links, and trees with names such as `.git` or `..`. */
export async function addPack(place: GitPlace, pack: Uint8Array): Promise<void> {
  await git(place, ["index-pack", "--stdin", "--strict"], { input: pack });
}

/** The commits behind `tips` that no branch, tag or remote holds, parents first. */
async function ownCommits(repository: Repository, tips: string[]) {
  if (tips.length === 0) return [];
  const walk = ["rev-list", "--parents", "--topo-order", "--reverse", "--stdin"];
  const history = ["--not", "--branches", "--remotes", "--tags", "HEAD", "--"];
  const lines = await git(repository, [...walk, ...history], { input: linesOf(tips) });
  return lines
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [commit = "", ...parents] = line.split(" ");
      return { commit, parents };
    });
}

async function addedText(repository: Repository, commit: string): Promise<string> {
  const patch = await git(repository, [
    "diff-tree",
    "-r",
    "-m",
    "-p",
    "-U0",
    "--root",
    "--text",
    commit,
  ]);
  return Array.from(patch.matchAll(/(?:^|\n)\+([^\n]*)/g), ([, line]) => line).join("\n");
}

async function notCommits(place: GitPlace, ids: string[]): Promise<string[]> {
  const check = ["cat-file", "--batch-check=%(objecttype)"];
  const types = (await git(place, check, { input: linesOf(ids) })).split("\n");
  return ids.filter((_, index) => types[index] !== "commit");
}

function linesOf(items: string[]): string {
  return items.map((item) => `${item}\n`).join("");
}
