// Reads a manifest's `harness`: a .harness file, or a folder with one subfolder per id.
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Host } from "../evidence/definition";
import { ifPresent, InputError } from "../platform/errors";
import { resolvePortable } from "../platform/paths";
import { folderFilesOf, readHarnessFolder } from "./folder";
import { emptyHarness, REPOSITORY_HARNESS, type Harness, type LoadedHarnesses } from "./harness";

export async function loadHarnesses(
  path: string,
  ids: string[],
  host: Host,
): Promise<LoadedHarnesses> {
  if (!(await ifPresent(stat(path)))?.isDirectory()) {
    const { loadHarnessFile } = await import("./language/load");
    return loadHarnessFile(path, ids, host);
  }
  const entries = await readdir(path, { withFileTypes: true });
  const present = entries.filter((entry) => !entry.isFile()).map(({ name }) => name);
  const harnesses = new Map<string, Harness>();
  for (const id of new Set(ids)) harnesses.set(id, await harnessIn(path, present, id));
  return { harnesses, files: folderFilesOf(harnesses), entry: "", sources: [path] };
}

async function harnessIn(folder: string, present: string[], id: string): Promise<Harness> {
  if (!present.includes(id)) {
    if (id === REPOSITORY_HARNESS) return emptyHarness();
    const known = new Set([...present, REPOSITORY_HARNESS]);
    throw new InputError(
      `The harness folder ${folder} has no subfolder "${id}". ` +
        `Create it, or use one of: ${[...known].join(", ")}.`,
    );
  }
  const harness = await readHarnessFolder(await resolvePortable(folder, id, "The harness id"));
  const { write, remove } = harness.overlay;
  if (id === REPOSITORY_HARNESS && write.size + remove.length > 0) {
    throw new InputError(
      `The id "${id}" means the repository's own instructions. Rename ${join(folder, id)}.`,
    );
  }
  return harness;
}
