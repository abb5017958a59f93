// A pool of checkouts. A used one is scrubbed, restored and moved to a new path, which is much less
// work than a fresh one and gives the same files.
import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import type { Repository } from "../../platform/git/repository";
import { git } from "../../platform/git/run";
import type { Folders } from "../adapter";
import { removeTree } from "../remove";
import { controlOf } from "./capture";
import { withIndex } from "./commits";
import { cloneInstalled, type Installed } from "./installed";
import { scrub, sealOf, type Seal } from "./scrub";

export interface Checkout extends Folders {
  /** Holds `root` and `temp`, and has a name that is never used again. */
  cell: string;
  /** Describes `root` as it was checked out. No agent ever has it. */
  index: string;
  seal: Seal;
  installed?: Installed;
}

export function checkoutPool(repository: Repository, scratch: string) {
  const idle: Checkout[] = [];
  const oneAtATime = pLimit(1);

  async function prepare(tree: string, installed?: Installed, used?: Checkout): Promise<Checkout> {
    const cell = await mkdtemp(join(scratch, "w"));
    const [root, temp] = [join(cell, basename(repository.root) || "root"), join(cell, ".tmp")];
    const index = used?.index ?? join(scratch, `${randomUUID()}.index`);
    let disturbed: Set<string> | undefined;
    if (used) {
      await rename(used.root, root);
      if (used.installed !== installed) {
        for (const path of used.installed?.paths ?? [])
          used.seal.folders.delete(`/${path.replace(/\/$/, "")}`);
      }
      disturbed = await scrub(root, used.seal);
    }
    await Promise.all([root, temp].map((folder) => mkdir(folder, { recursive: true })));
    await git(withIndex(controlOf(repository, scratch, root), index), [
      "read-tree",
      "--reset",
      "-u",
      tree,
    ]);
    if (installed)
      await cloneInstalled(installed, root, used?.installed === installed ? disturbed : undefined);
    return { cell, root, temp, index, installed, seal: await sealOf(root, `${index}.seal`) };
  }

  return {
    take(tree: string, installed?: Installed): Promise<Checkout> {
      const used = idle.pop();
      return used
        ? prepare(tree, installed, used)
        : oneAtATime(() => prepare(tree, installed, idle.pop()));
    },

    /** Its path is gone when this returns, so nothing that lingers can find it by that. */
    async give(checkout: Checkout): Promise<void> {
      const root = join(scratch, randomUUID());
      const [moved] = await Promise.allSettled([rename(checkout.root, root)]);
      if (moved.status === "fulfilled") idle.push({ ...checkout, root });
      await removeTree(checkout.cell);
    },
  };
}
