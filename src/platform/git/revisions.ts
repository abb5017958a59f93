// What people call commits, and what they have not committed yet.
import type { SimpleGit } from "simple-git";
import { InputError } from "../errors";
import type { Repository } from "./repository";
import { git, gitFields, type GitPlace } from "./run";

export interface Revision {
  kind: "branch" | "tag" | "commit";
  /** What `resolveCommit` takes: a branch or tag name, or a commit's full id. */
  name: string;
  commit: string;
  subject: string;
  /** ISO 8601. */
  date: string;
}

/** The full id of the commit that `revision` names. */
export async function resolveCommit(place: GitPlace, revision: string): Promise<string> {
  const verify = (name: string) =>
    git(place, ["rev-parse", "--quiet", "--verify", "--end-of-options", name], { allow: [1, 128] });
  // A suffix would become part of a search such as ":/fix", so the name is resolved first.
  const object = revision.includes("\0") ? "" : await verify(revision);
  const commit = /^[0-9a-f]+$/.test(object) && (await verify(`${object}^{commit}`));
  if (commit) return commit;
  throw new InputError(
    `The revision "${revision}" is not a commit, branch or tag of ${place.root}. Check its spelling, or fetch it.`,
  );
}

const MOST_OF_A_KIND = 100;

/** Branches, then tags, then the current branch's commits, each newest first. */
export async function listRevisions(repository: Repository): Promise<Revision[]> {
  const { simpleGit } = await import("simple-git");
  const reader = simpleGit(repository.root);
  const [branches, tags, log] = await Promise.all([
    namedRevisions(reader, "branch", "refs/heads"),
    namedRevisions(reader, "tag", "refs/tags"),
    reader.log({
      maxCount: MOST_OF_A_KIND,
      format: { commit: "%H", subject: "%s", date: "%cI" },
      "--no-show-signature": null,
    }),
  ]);
  const commits = log.all.map(({ commit, subject, date }): Revision => {
    return { kind: "commit", name: commit, commit, subject, date };
  });
  return [...branches, ...tags, ...commits];
}

async function namedRevisions(
  reader: SimpleGit,
  kind: Revision["kind"],
  prefix: string,
): Promise<Revision[]> {
  const peeled = "%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)";
  const fields = ["%(refname:short)", peeled, "%(subject)", "%(creatordate:iso-strict)"];
  const output = await reader.raw(
    "for-each-ref",
    "--sort=-creatordate",
    `--count=${MOST_OF_A_KIND}`,
    `--format=${fields.join("%00")}`,
    prefix,
  );
  return (output.match(/[^\n]+/g) ?? []).map((line) => {
    const [name = "", commit = "", subject = "", date = ""] = line.split("\0");
    return { kind, name, commit, subject, date };
  });
}

/** Files that are staged, changed or untracked. */
export async function uncommittedPaths(place: GitPlace): Promise<string[]> {
  const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"];
  const lines = await gitFields(place, [...status, "--ignore-submodules=none"]);
  return [...new Set(lines.map((line) => line.slice("XY ".length)))].sort();
}
