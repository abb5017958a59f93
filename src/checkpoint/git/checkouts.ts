// A pool of checkouts. A used one is scrubbed, restored and moved to a new path, which is much less
// work than a fresh one and gives the same files.
import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rename, utimes } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { fieldsInput, git, type GitPlace } from "../../platform/git/run";
import type { Folders } from "../adapter";
import { removeTree } from "../remove";
import { withIndex } from "./commits";
import { cloneInstalled, type Installed } from "./installed";
import { foldersOf, scrub, sealOf, type Seal } from "./scrub";

/** What a checkout is to hold. */
interface Contents {
  tree: string;
  /** Differs where an overlay changes how git writes files, which git would not write again. */
  attributes: string;
  installed?: Installed;
}

export interface Checkout extends Folders, Contents {
  /** Holds `root` and `temp`, and has a name that is never used again. */
  cell: string;
  /** Describes `root` as it was checked out. No agent ever has it. */
  index: string;
  seal: Seal;
}

export function checkoutPool(name: string, scratch: string, controlAt: (root: string) => GitPlace) {
  const idle: Checkout[] = [];
  const oneAtATime = pLimit(1);

  async function take(contents: Contents): Promise<Checkout> {
    const fitting = idle.findLastIndex((checkout) => canBecome(checkout, contents));
    const used = fitting >= 0 ? idle.splice(fitting, 1)[0] : idle.pop();
    if (used && fitting >= 0) {
      // An agent can leave a folder in more states than can be put right. A fresh one always works.
      const [recycled] = await Promise.allSettled([prepare(contents, used)]);
      if (recycled.status === "fulfilled") return recycled.value;
    }
    // An unfit one makes room, so that there are never more checkouts than trials at once.
    if (used) await removeTree(used.root);
    // One that is given back during the wait is quicker still.
    return (
      (await oneAtATime(() => (idle.length > 0 ? undefined : prepare(contents)))) ?? take(contents)
    );
  }

  async function prepare(contents: Contents, used?: Checkout): Promise<Checkout> {
    const cell = await mkdtemp(join(scratch, "w"));
    const [root, temp] = [join(cell, name), join(cell, ".tmp")];
    const index = used?.index ?? join(scratch, `${randomUUID()}.index`);
    try {
      if (used) await rename(used.root, root);
      const folders = await fill(withIndex(controlAt(root), index), contents, used);
      await mkdir(temp);
      return { ...contents, cell, root, temp, index, seal: await sealOf(`${index}.seal`, folders) };
    } catch (error) {
      await removeTree(cell);
      throw error;
    }
  }

  /** Its path is gone when this returns, so nothing that lingers can find it by that. */
  async function give(checkout: Checkout): Promise<void> {
    const root = join(scratch, randomUUID());
    const [moved] = await Promise.allSettled([rename(checkout.root, root)]);
    if (moved.status === "fulfilled") idle.push({ ...checkout, root });
    await removeTree(checkout.cell);
  }

  return { take, give };
}

/** Brings `place`, which is absent or holds the `used` checkout, to exactly these contents. */
async function fill(place: GitPlace, { tree, installed }: Contents, used?: Checkout) {
  const { root } = place;
  const damage = used && (await scrub(root, used.seal));
  // What is left is known to be untouched, so git need not read the files that are as new as its index.
  if (used) await utimes(used.index, new Date(), new Date());
  if (used?.tree === tree && damage?.missing && !installed) {
    const input = fieldsInput(damage.missing);
    if (input) await git(place, ["checkout-index", "--index", "-z", "--stdin"], { input });
    return used.seal.folders;
  }
  await mkdir(root, { recursive: true });
  await git(place, ["read-tree", "--reset", "-u", tree]);
  if (installed) await cloneInstalled(installed, root, used?.installed && damage?.disturbed);
  return foldersOf(root);
}

function canBecome(used: Checkout, { attributes, installed }: Contents): boolean {
  return used.attributes === attributes && (!used.installed || used.installed === installed);
}
