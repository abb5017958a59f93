// Sets a few entries in a tree. An index would read and write every path of the repository for
// that, while fast-import opens only the folders on the way to each entry.
import { git, type GitPlace } from "../../platform/git/run";
import { quoted } from "../../platform/git/text";
import { MODE, type Entry, type EntryChange } from "../../platform/git/trees";

/** Fast-import edits the tree of a branch. This one is dropped before it is ever written. */
const BRANCH = "refs/forkpoint/editing";

/** The tree with the id `from`, with these entries set. One with the absent mode removes its path. */
export async function treeWith(
  place: GitPlace,
  from: string | undefined,
  entries: Iterable<[string, Entry]>,
): Promise<string> {
  const removals: string[] = [];
  const additions: string[] = [];
  for (const [path, { mode, id }] of entries) {
    if (mode === MODE.absent) removals.push(`D ${quoted(path)}`);
    else additions.push(`M ${mode} ${id} ${quoted(path)}`);
  }
  if (from && removals.length + additions.length === 0) return from;
  const script = [
    `commit ${BRANCH}\ncommitter <> 0 +0000\ndata 0`,
    from ? [`M ${MODE.folder} ${from} ""`] : [],
    // A folder may take the place of a removed file.
    removals,
    additions,
    `ls ""\nreset ${BRANCH}\n`,
  ];
  const input = script.flat().join("\n");
  const config = ["core.ignoreCase=false"];
  const [, , id = ""] = (await git(place, ["fast-import", "--quiet"], { input, config })).split(
    /\s/,
  );
  return id;
}

export function sideOf(changes: EntryChange[], side: "before" | "after"): [string, Entry][] {
  return changes.map((change) => [change.path, change[side]]);
}

export function absent({ id }: Pick<Entry, "id">): Entry {
  return { mode: MODE.absent, id: "0".repeat(id.length) };
}
