import fc from "fast-check";
import { expect, test } from "vitest";
import { absent, treeWith } from "../../src/checkpoint/git/edit-tree";
import { git } from "../../src/platform/git/run";
import { entriesAt, MODE, type Entry } from "../../src/platform/git/trees";
import { repositoryWith } from "../support/repository";

const NAMES = ["a", "A", "a.b", "a b", '"a"', "a\\", "a\nb", "é", "caf\udce9", "-a"];
const path = fc
  .array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));
/** No file lies below another. */
const files = fc
  .uniqueArray(path, { maxLength: 8 })
  .map((paths) => paths.filter((one) => !paths.some((other) => one.startsWith(`${other}/`))));

test.each(["sha1", "sha256"])(
  "edits turn any tree into any other, and leave no ref (%s)",
  async (format) => {
    const repository = repositoryWith({ file: "" }, `--object-format=${format}`);
    const refs = repository.git("for-each-ref");
    const entry: Entry = { mode: MODE.file, id: repository.git("rev-parse", "HEAD:file") };
    const present = (paths: string[]) => new Map(paths.map((path) => [path, entry]));
    const property = fc.asyncProperty(files, files, async (before, after) => {
      const from = await treeWith(repository, undefined, present(before));
      const edits = present(after.filter((path) => !before.includes(path)));
      for (const path of before) if (!after.includes(path)) edits.set(path, absent(entry));
      const tree = await treeWith(repository, from, edits);
      expect(await entriesAt(repository, tree)).toEqual(present(after));
      expect(tree).toBe(await treeWith(repository, undefined, present(after)));
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
    expect(repository.git("for-each-ref")).toBe(refs);
    await git(repository, ["fsck", "--no-dangling", "--no-progress"]);
  },
);
