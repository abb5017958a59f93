// The commit that a trial starts on: the checkpoint with its uncommitted work and a lane's overlay.
// What each start adds lies in a store of its own, so that no lane can find another's.
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digestOfBundle } from "../../platform/bundle";
import { digestOfValue } from "../../platform/digest";
import type { Repository } from "../../platform/git/repository";
import { git, type GitPlace } from "../../platform/git/run";
import { entriesAt, MODE, treeOf, type Entry } from "../../platform/git/trees";
import { liesAtAny } from "../../platform/paths";
import type { MaterializeOptions, Overlay } from "../adapter";
import { ancestryOf, objectsAdded, packInto } from "./ancestry";
import { commitTree, dateOf } from "./commits";
import { absent, treeWith } from "./edit-tree";
import { submodulesIn, type SubmoduleWork } from "./submodules";

/** The user's commit, and the commit that adds their uncommitted work. They may be one. */
export interface Origin {
  commit: string;
  base: string;
  submoduleWork: SubmoduleWork;
}

export interface Start {
  tree: string;
  /** Paths at which it differs from the base, so that no change to them can enter a result. */
  foreign: string[];
  /** Settles later than `tree` is known, so that files can be checked out meanwhile. */
  history: () => Promise<History>;
}

export interface History {
  head: string;
  shallow: string[];
  /** Object folders that hold all of it. */
  stores: string[];
}

const NEUTRAL_MESSAGE = "Work in progress";

export async function openStarts(
  repository: Repository,
  control: GitPlace,
  { commit, base, submoduleWork }: Origin,
  { scratch, leaveOut, overlaid }: MaterializeOptions,
) {
  const entries = await entriesAt(repository, base);
  const submodules = await submodulesIn(repository, entries, submoduleWork);
  const borrowed = [
    join(repository.commonDir, "objects"),
    ...submodules.map(({ objects }) => objects),
  ];
  await mkdir(join(objectsOf(scratch), "info"), { recursive: true });
  await mkdir(join(objectsOf(scratch), "pack"));
  await writeFile(join(objectsOf(scratch), "info", "alternates"), `${borrowed.join("\n")}\n`);

  const inner = submodules.flatMap((submodule) => submodule.entries);
  const baseTree = await treeOf(control, base);
  const expanded = await treeWith(control, baseTree, inner);

  const newStore = async (objects: string) =>
    packInto(control, await mkdtemp(join(scratch, "store-")), objects);
  const shared = once(async () => {
    const ancestry = await ancestryOf(control, commit, leaveOut);
    return { ...ancestry, store: await newStore(ancestry.objects) };
  });

  async function build({ write, remove }: Overlay): Promise<Start> {
    const gone = [...leaveOut, ...remove];
    const changes: [string, Entry][] = [];
    for (const [path, entry] of gone.length > 0 ? [...entries, ...inner] : []) {
      if (liesAtAny(gone, path)) changes.push([path, absent(entry)]);
    }
    for (const [path, { content, executable }] of write) {
      const id = await git(control, ["hash-object", "-w", "--stdin", `--path=${path}`], {
        input: content,
      });
      changes.push([path, { mode: executable ? MODE.executable : MODE.file, id }]);
    }
    const tree = await treeWith(control, expanded, changes);
    const foreign = [...gone, ...write.keys()];
    const isChanged = changes.length + inner.length > 0;
    return { tree, foreign, history: once(() => historyOf(tree, isChanged)) };
  }

  async function historyOf(tree: string, isChanged: boolean): Promise<History> {
    const { tip, shallow, store } = await shared();
    if (tip === base && !isChanged && !overlaid) return { head: base, shallow, stores: [store] };
    const head = await commitTree(
      control,
      tree,
      tip ? [tip] : [],
      NEUTRAL_MESSAGE,
      await dateOf(control, commit),
    );
    return {
      head,
      shallow,
      stores: [store, await newStore(await objectsAdded(control, head, tip))],
    };
  }

  const starts = new Map<string, Promise<Start>>();
  return {
    files: [entries, inner].flatMap(filesAmong),
    baseTree,
    expanded,
    submodules: submodules.map(({ path }) => path).filter((path) => entries.has(path)),
    submoduleStores: submodules.map(({ objects }) => objects),
    startOf(overlay: Overlay): Promise<Start> {
      const key = digestOfValue([digestOfBundle(overlay.write), overlay.remove]);
      const start = starts.get(key) ?? build(overlay);
      starts.set(key, start);
      return start;
    },
  };
}

/** Where Forkpoint's own git commands write, so that the user's repository gets only results. */
export function objectsOf(scratch: string): string {
  return join(scratch, "objects");
}

function filesAmong(entries: Iterable<[string, Entry]>): string[] {
  const files: string[] = [];
  for (const [path, { mode }] of entries) if (mode !== MODE.submodule) files.push(path);
  return files;
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}
