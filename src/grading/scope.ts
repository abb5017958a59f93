import { posix } from "node:path";
import type { FileChange } from "../evidence/checkpoint";
import { listing, resultOf } from "./findings";

export const SCOPE_ID = "scope";

/** Passes when the agent changed the expected files, all of them and no others. */
export function checkScope(changes: FileChange[], expectedFiles: string[], weight: number) {
  const changed = changedPaths(changes);
  const expected = expectedFiles.map((path) => posix.normalize(path));
  const problems = [
    listing(
      "Changed but not expected",
      changed.filter((path) => !expected.includes(path)),
    ),
    listing(
      "Expected but not changed",
      expected.filter((path) => !changed.includes(path)),
    ),
  ];
  return resultOf(SCOPE_ID, weight, problems, "Only the expected files changed.");
}

/** A renamed file counts under both of its paths. */
export function changedPaths(changes: FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ path, from }) => (from ? [from, path] : [path])))];
}
