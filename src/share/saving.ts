// What an export is of, and the file that it goes to.
import { writeFile } from "node:fs/promises";
import { hasCode, InputError, messageOf } from "../platform/errors";

export const EXTENSIONS = { markdown: "md", bundle: "forkpoint", atif: "json" } as const;
export type Format = keyof typeof EXTENSIONS;

export interface Subject {
  /** Of a comparison or of a suite run. */
  id: string;
  format: Format;
  /** ATIF holds one trial. */
  laneId?: string;
  trial?: number;
}

export async function saveExport(path: string, content: string | Uint8Array): Promise<void> {
  await writeFile(path, content).catch((error: unknown) => {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "EROFS")) throw error;
    throw new InputError(`${path} cannot be written (${messageOf(error)}). Choose another path.`);
  });
}
