// Turns a variant's `harness=…` into the files that it changes at one checkpoint.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { glanceAt } from "../checkpoint/plan";
import { InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { isInside } from "../platform/paths";
import { readHarnessFolder } from "./folder";
import { emptyHarness, REPOSITORY_HARNESS, type Harness } from "./harness";
import { swapInstructions, type Files } from "./swap";

export interface ResolvedHarness {
  harness: Harness;
  label: string;
  /** Absolute paths of the folders that trials must not see. */
  sources: string[];
}

const NO_FILES: Files = { list: () => Promise.resolve([]), read: () => Promise.resolve(undefined) };

/** `spec` is `repository`, `none`, `@worktree`, `@REV`, or a folder relative to the root. */
export async function resolveHarness(
  repository: Repository,
  checkpoint: Files,
  spec: string,
): Promise<ResolvedHarness> {
  const swapped = async (source: Files, label: string) => {
    const overlay = await swapInstructions(checkpoint, source);
    return { harness: { overlay, skills: [] }, label, sources: [] };
  };
  if (spec === REPOSITORY_HARNESS) {
    return { harness: emptyHarness(), label: "the repository's", sources: [] };
  }
  if (spec === "none") return swapped(NO_FILES, "none");
  if (spec === "@worktree") return swapped(await glanceAt(repository), "as in the working tree");
  if (spec.startsWith("@")) {
    const revision = spec.slice(1) || "HEAD";
    const label = revision === "HEAD" ? "as committed" : `as of ${revision}`;
    return swapped(await glanceAt(repository, revision), label);
  }
  const folder = resolve(repository.root, spec);
  if (isInside(folder, repository.root)) {
    throw new InputError(
      `The harness folder ${folder} holds the whole repository. ` +
        "Name a folder of instruction files, or use @worktree.",
    );
  }
  const harness = await readHarnessFolder(folder);
  return { harness, label: spec, sources: [await realpath(folder)] };
}
