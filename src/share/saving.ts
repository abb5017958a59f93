import { writeFile } from "node:fs/promises";
import { hasCode, InputError, messageOf } from "../platform/errors";

export async function saveExport(path: string, content: string | Uint8Array): Promise<void> {
  await writeFile(path, content).catch((error: unknown) => {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "EROFS")) throw error;
    throw new InputError(`${path} cannot be written (${messageOf(error)}). Choose another path.`);
  });
}
