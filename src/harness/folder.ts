// A harness as a folder of files that are laid over the checkpoint.
import { posix } from "node:path";
import { Type } from "@sinclair/typebox";
import { closed, Texts } from "../evidence/shapes";
import { jsonFile, readBundle, under, type Bundle } from "../platform/bundle";
import { parseDocument } from "../platform/documents";
import { InputError } from "../platform/errors";
import { isPortable } from "../platform/paths";
import type { Harness } from "./harness";

/** The one file of a harness folder that is not laid over. */
const SETTINGS_FILE = "forkpoint-harness.json";
const SETTINGS_VERSION = "forkpoint-harness.v1";

const Settings = closed({
  schemaVersion: Type.Optional(Type.Literal(SETTINGS_VERSION)),
  /** Files and folders that are taken out of the checkpoint. */
  remove: Texts,
});

export async function readHarnessFolder(folder: string): Promise<Harness> {
  const write = await readBundle(folder, "harness folder");
  const settings = write.get(SETTINGS_FILE);
  write.delete(SETTINGS_FILE);
  const name = `The file ${SETTINGS_FILE} in ${folder}`;
  const listed = settings ? parseDocument(settings.content, Settings, name).remove : [];
  const remove = listed.map((path) => posix.normalize(path).replace(/\/$/, ""));
  const stray = [...write.keys(), ...remove].find((path) => !isWorkingFile(path));
  if (stray !== undefined) {
    throw new InputError(
      `The harness folder ${folder} names "${stray}". ` +
        `A harness can change only paths below the repository's root and outside .git.`,
    );
  }
  return { overlay: { write, remove }, skills: [] };
}

/** One subfolder per id. Each has the settings file, so that an empty harness is still there. */
export function folderFilesOf(harnesses: Map<string, Harness>): Bundle {
  return new Map(
    [...harnesses].flatMap(([id, { overlay }]) => {
      const settings = jsonFile({ schemaVersion: SETTINGS_VERSION, remove: overlay.remove });
      return [...under(id, new Map(overlay.write).set(SETTINGS_FILE, settings))];
    }),
  );
}

/** macOS and Windows also find .git under another case, a trailing dot or its short name. */
function isWorkingFile(path: string): boolean {
  return isPortable(path) && path !== "." && !/(^|\/)(\.git|git~1)[. ]*([/:]|$)/i.test(path);
}
