// Git LFS keeps content beside the objects, where a trial's private repository would not look.
import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../platform/errors";
import type { Repository } from "../../platform/git/repository";
import { git } from "../../platform/git/run";

/** Lets trials read the user's large files, and refuses a checkpoint that would need a download. */
export async function lendLargeFiles(
  repository: Repository,
  commit: string,
  scratch: string,
): Promise<void> {
  const filter = await git(repository, ["config", "filter.lfs.smudge"], { allow: [1] });
  if (!filter || filter.includes("--skip")) return;
  const search = ["grep", "-l", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"];
  if (!(await git(repository, search, { allow: [1] }))) return;

  const [settings, files] = await Promise.all([
    git(repository, ["lfs", "env"]),
    git(repository, ["lfs", "ls-files", "--long", commit]),
  ]);
  const content = /^LocalMediaDir=(.*)/m.exec(settings)?.[1] ?? "";
  for (const [, id = "", path = ""] of files.matchAll(/^(\w+) . (.*)/gm)) {
    if (existsSync(join(content, id.slice(0, 2), id.slice(2, 4), id))) continue;
    throw new InputError(
      `The content of ${path} is in Git LFS, and not in this clone. Run \`git lfs fetch\` for the checkpoint's commit.`,
    );
  }
  // Git LFS reads, and never changes, what lies at this place beside a borrowed object folder.
  await mkdir(join(scratch, "lfs"));
  await symlink(content, join(scratch, "lfs", "objects"), "junction");
}
