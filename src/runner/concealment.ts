import { SUITE_FORMAT, SUITE_SUFFIX, TASK_FOLDER } from "../evidence/suite-files";
import { decodeText } from "../platform/documents";
import { portableWithin } from "../platform/paths";
import type { Experiment } from "./experiment";
import type { Project } from "./project";

/** The repository's files and folders that would give a trial's treatment or tests away. */
export async function concealedPaths(
  { repository }: Project,
  { manifest, sources, checkpoint }: Experiment,
): Promise<string[]> {
  const paths = new Set(manifest.runtime.leaveOut);
  for (const source of sources) paths.add(portableWithin(repository.root, source) ?? "");
  for (const path of await checkpoint.list()) {
    const end = `/${path}`.indexOf(`/${TASK_FOLDER}/`);
    if (end >= 0) paths.add(path.slice(0, end) + TASK_FOLDER);
    // Other tools have files of this name, which a trial may well need.
    const file = path.endsWith(SUITE_SUFFIX) && (await checkpoint.read(path));
    if (file && decodeText(file.content).includes(SUITE_FORMAT)) paths.add(path);
  }
  return [...paths].filter(Boolean).sort();
}
