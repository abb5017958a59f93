// A checkpoint's labels and files, whether it is taken already or only looked at.
import { basename } from "node:path";
import type { Completeness } from "../../evidence/checkpoint";
import { countOf } from "../../evidence/phrases";
import type { BundledFile } from "../../platform/bundle";
import type { Repository } from "../../platform/git/repository";
import { git } from "../../platform/git/run";
import { listFiles, readFileAt } from "../../platform/git/trees";
import { liesAtAny } from "../../platform/paths";
import type { Checkpoint, Overlay } from "../adapter";

export type View = Pick<Checkpoint, "preview" | "completeness" | "list" | "read" | "effectOf">;
type Files = Pick<Checkpoint, "list" | "read">;

export async function viewOf(
  repository: Repository,
  commit: string,
  completeness: Completeness,
  source: Files,
): Promise<View> {
  let paths: Promise<string[]> | undefined;
  const list = () => (paths ??= source.list());
  const files: Files = {
    list,
    read: async (path) => ((await list()).includes(path) ? source.read(path) : undefined),
  };
  const subject = await git(repository, [
    "rev-list",
    "--no-commit-header",
    "--max-count=1",
    "--format=%h %s",
    commit,
  ]);
  const uncommitted =
    completeness.kind === "dirty-state-patch" ? completeness.changedPaths.length : 0;
  return {
    ...files,
    completeness,
    effectOf: (overlay) => effectOf(files, overlay),
    preview: {
      adapter: "Git",
      resource: { label: "Repository", value: basename(repository.root) },
      revision: {
        label: "Commit",
        value:
          uncommitted > 0 ? `${subject} + ${countOf(uncommitted, "uncommitted file")}` : subject,
      },
      materialization: { label: "Each trial", value: "A private repository, created only on Run" },
    },
  };
}

export function committedFiles(repository: Repository, commit: string): Files {
  return {
    list: () => listFiles(repository, commit),
    read: (path) => readFileAt(repository, commit, path),
  };
}

async function effectOf(files: Files, { write, remove }: Overlay): Promise<Overlay> {
  const changing: Overlay["write"] = new Map();
  for (const [path, file] of write) {
    if (!isAlike(file, await files.read(path))) changing.set(path, file);
  }
  const present = remove.length > 0 ? await files.list() : [];
  return {
    write: changing,
    remove: present.filter((path) => liesAtAny(remove, path) && !write.has(path)),
  };
}

/** Git may give one file other line ends on disk than in its commit. */
function isAlike(file: BundledFile, other?: BundledFile): boolean {
  if (!other || other.link || Boolean(file.executable) !== Boolean(other.executable)) return false;
  const [ours, theirs] = [file, other].map(({ content }) =>
    Buffer.from(content).toString("latin1").replaceAll("\r\n", "\n"),
  );
  return ours === theirs;
}
