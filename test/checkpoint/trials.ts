// Drives the git adapter as the runner does, with the test in the agent's place.
import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { MaterializeOptions, Workspace } from "../../src/checkpoint/adapter";
import { openCheckpoint } from "../../src/checkpoint/open";
import { planOf } from "../../src/checkpoint/plan";
import { textFile } from "../../src/platform/bundle";
import { openRepository } from "../../src/platform/git/repository";
import { folderWith, gitIn } from "../support/repository";

type Options = Partial<MaterializeOptions> & { at?: string };

export async function trialsOf(root: string, { at, ...options }: Options = {}) {
  const repository = await openRepository(root);
  const plan = await planOf(repository, at, options.copy);
  const checkpoint = await openCheckpoint(repository, plan);
  await checkpoint.pin("test");
  const scratch = folderWith();
  const workspaces = await checkpoint.materialize({ scratch, leaveOut: [], copy: [], ...options });
  let saved = 0;

  /** `setup` is a shell command. */
  const lease = (harness = overlay(), setup?: string) =>
    workspaces.lease(harness, setup ? async ({ root }) => void sh(root, setup) : undefined);
  async function save(workspace: Workspace) {
    const ref = `refs/forkpoint/experiments/test/lane/${++saved}`;
    return { ref, ...(await workspace.capture({ ref })) };
  }
  /** One whole trial of an agent that runs this shell command. */
  async function run(agent: string, harness = overlay(), setup?: string) {
    const workspace = await lease(harness, setup);
    sh(workspace.root, agent);
    const result = await save(workspace);
    await workspace.release();
    return result;
  }
  return { repository, plan, checkpoint, scratch, lease, save, run };
}

export function overlay(files: Record<string, string> = {}, remove: string[] = []) {
  const write = new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
  return { write, remove };
}

/** An identity for commits that a script makes, and leave to clone from folders. */
const SCRIPT_GIT =
  "'user.name=Test' 'user.email=test@example.invalid' 'protocol.file.allow=always'";

export function sh(cwd: string, script: string) {
  const env = { ...process.env, GIT_CONFIG_PARAMETERS: SCRIPT_GIT };
  return execFileSync("sh", ["-ec", script], {
    cwd,
    env,
    encoding: "utf8",
    stdio: "pipe",
  }).trimEnd();
}

export function changed({ changes }: { changes: { status: string; path: string }[] }) {
  return changes.map(({ status, path }) => `${status} ${path}`);
}

/** Every file, link and folder below `root` but its own .git, with its permissions and content. */
export function contentsOf(root: string, folder = ""): Record<string, string> {
  const contents: Record<string, string> = {};
  for (const name of readdirSync(join(root, folder)).sort()) {
    const path = folder + name;
    if (path === ".git") continue;
    const stats = lstatSync(join(root, path));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) contents[path] = `link to ${readlinkSync(join(root, path))}`;
    else if (stats.isFile()) contents[path] = `${mode} ${readFileSync(join(root, path), "latin1")}`;
    else Object.assign(contents, { [`${path}/`]: mode }, contentsOf(root, `${path}/`));
  }
  return contents;
}

/** All that the user would notice a change in. */
export function stateOf(root: string) {
  const inGit = (name: string) => readFileSync(join(root, ".git", name), "latin1");
  return {
    files: contentsOf(root),
    index: inGit("index"),
    head: inGit("HEAD"),
    config: inGit("config"),
    hooks: readdirSync(join(root, ".git/hooks")),
    refs: gitIn(root, "for-each-ref", "--format=%(refname) %(objectname)")
      .split("\n")
      .filter((line) => !line.startsWith("refs/forkpoint/")),
    stash: gitIn(root, "stash", "list"),
  };
}

/** The content of every object that git can find from `root`, reachable or not. */
export function allObjects(root: string) {
  return gitIn(root, "cat-file", "--batch-all-objects", "--batch");
}

export const TEN_LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n";

/** A shell command that replaces one whole line of a file. */
export function edit(path: string, line: string, replacement: string) {
  return `sed 's/^${line}$/${replacement}/' ${path} > edited && mv edited ${path}`;
}

/** The scripts in these tests need sh, links and permission bits. */
export const isPosix = process.platform !== "win32";
