// A pool of checkouts. A used one is scrubbed, restored and moved to a new path, which is much less
// work than a fresh one and gives the same files.
import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { git, type GitPlace } from "../../platform/git/run";
import type { Folders } from "../adapter";
import { removeTree } from "../remove";
import { withIndex } from "./commits";
import { cloneInstalled, type Installed } from "./installed";
import { scrub, sealOf, type Seal } from "./scrub";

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
    const { tree, installed } = contents;
    const cell = await mkdtemp(join(scratch, "w"));
    const [root, temp] = [join(cell, name), join(cell, ".tmp")];
    const index = used?.index ?? join(scratch, `${randomUUID()}.index`);
    try {
      if (used) await rename(used.root, root);
      const disturbed = used && (await scrub(root, used.seal));
      await Promise.all([root, temp].map((folder) => mkdir(folder, { recursive: true })));
      await git(withIndex(controlAt(root), index), ["read-tree", "--reset", "-u", tree]);
      if (installed) await cloneInstalled(installed, root, used?.installed && disturbed);
      return { ...contents, cell, root, temp, index, seal: await sealOf(root, `${index}.seal`) };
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

function canBecome(used: Checkout, { attributes, installed }: Contents): boolean {
  return used.attributes === attributes && (!used.installed || used.installed === installed);
}
