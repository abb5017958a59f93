import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { openCheckpoint } from "../../src/checkpoint/open";
import { planOf } from "../../src/checkpoint/plan";
import { textFile } from "../../src/platform/bundle";
import { openRepository } from "../../src/platform/git/repository";
import { folderWith, gitIn, writeFiles } from "../support/repository";

export const REF = "refs/forkpoint/experiments/x/lane/1";

export function overlayOf(files = {}, remove = []) {
  return {
    write: new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)])),
    remove,
  };
}

/** Takes the checkpoint of the repository at `root`, and leases workspaces of it. */
export async function workspacesOf(root: string, { at, ...options } = {}) {
  const repository = await openRepository(root);
  const plan = await planOf(repository, at);
  const checkpoint = await openCheckpoint(repository, plan);
  const scratch = folderWith();
  const workspaces = await checkpoint.materialize({ scratch, leaveOut: [], copy: [], ...options });
  const lease = async (overlay = overlayOf(), setUp?) => {
    const workspace = await workspaces.lease(overlay, setUp);
    return {
      ...workspace,
      git: (...args: string[]) => gitIn(workspace.root, ...args),
      write: (files) => writeFiles(workspace.root, files),
      read: (path: string) => readFileSync(join(workspace.root, path), "utf8"),
      save: () => workspace.capture({ ref: REF }),
    };
  };
  return { repository, plan, checkpoint, scratch, workspaces, lease };
}

/** Every file, link and folder below `root` but its own .git, with content and permissions. */
export function contentsOf(root: string, folder = "") {
  const found = {};
  for (const name of readdirSync(join(root, folder))) {
    const path = folder + name;
    if (path === ".git") continue;
    const stats = lstatSync(join(root, path));
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isSymbolicLink()) found[path] = `-> ${readlinkSync(join(root, path))}`;
    else if (stats.isFile()) found[path] = `${mode} ${readFileSync(join(root, path), "latin1")}`;
    else Object.assign(found, { [`${path}/`]: mode }, contentsOf(root, `${path}/`));
  }
  return found;
}

export function pathsOf({ changes }) {
  return changes.map(({ path }) => path);
}
