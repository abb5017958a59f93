// Leases sealed workspaces: a checkout, a private repository, copied files and the setup's output.
import { rm, writeFile } from "node:fs/promises";
import { basename, delimiter } from "node:path";
import pLimit from "p-limit";
import type { Site } from "../../evidence/log";
import { digestOfBundle } from "../../platform/bundle";
import { digestOfValue } from "../../platform/digest";
import type { Repository } from "../../platform/git/repository";
import { git, gitBytes, type GitPlace } from "../../platform/git/run";
import { entriesChanged, entryAt, fileOf, MODE } from "../../platform/git/trees";
import { liesAtAny } from "../../platform/paths";
import type { Folders, MaterializeOptions, Overlay, Workspace, Workspaces } from "../adapter";
import { capture, controlOf, type Lease } from "./capture";
import { checkoutPool, type Checkout } from "./checkouts";
import { copyIndex, replay, withIndex, withSpareIndex } from "./commits";
import { copyFiles, filesToCopy, withRoomIn } from "./copies";
import { sideOf, treeWith } from "./edit-tree";
import { INSTALL_INPUT, isPlainInstall, keepInstalled, type Installed } from "./installed";
import { lendLargeFiles } from "./large-files";
import { templateOf, writePrivateRepository } from "./private-repository";
import { ignoredPaths, stageChanges } from "./staging";
import { openStarts, type Origin } from "./starts";

type SetUp = (folders: Folders) => Promise<void>;

export async function openWorkspaces(
  repository: Repository,
  origin: Origin,
  options: MaterializeOptions,
): Promise<Workspaces> {
  const { scratch, leaveOut, setupCommand } = options;
  const matches = await filesToCopy(repository.root, options.copy);
  await lendLargeFiles(repository, origin.base, scratch);
  const starts = await openStarts(
    repository,
    controlOf(repository, scratch, repository.root),
    origin,
    options,
  );
  const { baseTree, expanded, submodules, files } = starts;
  const copies = withRoomIn(files, matches).filter((path) => !liesAtAny(leaveOut, path));
  const exclude = files.some((path) => path.includes("node_modules/")) ? [] : ["node_modules/"];
  const template = await templateOf(repository, copies);
  const pool = checkoutPool(basename(repository.root) || "root", scratch, (root) => {
    const control = controlOf(repository, scratch, root);
    // Git LFS looks beside these for the large files of submodules.
    const GIT_ALTERNATE_OBJECT_DIRECTORIES = starts.submoduleStores.join(delimiter);
    return { ...control, env: { ...control.env, GIT_ALTERNATE_OBJECT_DIRECTORIES } };
  });
  /** By what an overlay does to an install. Null where the output turned out not to be relocatable. */
  const installs = new Map<string, Installed | null>();
  const firstInstall = pLimit(1);

  async function lease(overlay: Overlay, setUp?: SetUp): Promise<Workspace> {
    if (!setUp || !isPlainInstall(setupCommand)) return (await prepare(overlay, setUp)).workspace;
    const key = digestOfPart(overlay, INSTALL_INPUT);
    const first = await firstInstall(async () => {
      if (installs.has(key)) return undefined;
      const { workspace, made } = await prepare(overlay, setUp);
      installs.set(key, (await keepInstalled(workspace.root, made, scratch)) ?? null);
      return workspace;
    });
    return first ?? (await prepare(overlay, setUp, installs.get(key) ?? undefined)).workspace;
  }

  async function prepare(overlay: Overlay, setUp?: SetUp, installed?: Installed) {
    const start = await starts.startOf(overlay);
    const [taken, packed] = await Promise.allSettled([
      pool.take({ tree: start.tree, attributes: digestOfPart(overlay, ATTRIBUTES), installed }),
      start.history(),
    ]);
    if (taken.status === "rejected") throw taken.reason;
    const checkout = taken.value;
    const { root, index } = checkout;
    const control = controlOf(repository, scratch, root);
    try {
      if (packed.status === "rejected") throw packed.reason;
      await writePrivateRepository(root, template, packed.value, index);
      const copied = copies.filter((path) => !overlay.write.has(path));
      await copyFiles(repository.root, root, copied);
      if (!installed) await setUp?.(checkout);
      const untouched = { index, tree: start.tree, ignored: copied, prepared: [] };
      const state = setUp ? await afterSetup(control, untouched, exclude) : untouched;
      const terms: Lease = {
        schemaVersion: "forkpoint-lease.v1",
        root,
        base: origin.base,
        baseTree,
        foreign: start.foreign,
        submodules,
        expanded,
        exclude,
        ...state,
      };
      const handle = `${checkout.cell}.json`;
      await writeFile(handle, JSON.stringify(terms));
      const setup = installed ? "cloned" : setUp ? "ran" : "none";
      const made = [...state.ignored, ...state.prepared].filter((path) => !copied.includes(path));
      return { workspace: workspaceOf(checkout, control, terms, { handle, setup }), made };
    } catch (error) {
      await pool.give(checkout);
      throw error;
    }
  }

  function workspaceOf(
    checkout: Checkout,
    control: GitPlace,
    terms: Lease,
    site: Omit<Site, "root">,
  ): Workspace {
    const { root, temp } = checkout;
    return {
      ...site,
      root,
      temp,
      capture: (how) => capture(repository, control, terms, how),
      readStart: (path) => readCheckedOut(withIndex(control, terms.index), terms.tree, path),
      apply: ({ base, commit }) => layOver(control, terms, base, commit),
      async release() {
        await rm(site.handle);
        await pool.give(checkout);
      },
    };
  }

  return { lease };
}

const ATTRIBUTES = /(^|\/)\.gitattributes$/;

/** Equal for overlays that do the same to the paths that match. */
function digestOfPart({ write, remove }: Overlay, pattern: RegExp): string {
  const written = new Map([...write].filter(([path]) => pattern.test(path)));
  return digestOfValue([digestOfBundle(written), remove.filter((path) => pattern.test(path))]);
}

type State = Pick<Lease, "index" | "tree" | "ignored" | "prepared">;

/** Notes what setup left, so that none of it counts as the agent's work. */
async function afterSetup(control: GitPlace, before: State, exclude: string[]): Promise<State> {
  const index = `${before.index}.prepared`;
  const place = withIndex(control, index);
  await copyIndex(before.index, index);
  await stageChanges(place, { except: before.ignored, exclude });
  const [tree, ignored] = await Promise.all([
    git(place, ["write-tree"]),
    ignoredPaths(place, { exclude }),
  ]);
  const prepared = (await entriesChanged(place, before.tree, tree)).map(({ path }) => path);
  return { index, tree, ignored: [...new Set([...before.ignored, ...ignored])], prepared };
}

/** With the line ends and filters that a checkout applies. */
async function readCheckedOut(place: GitPlace, tree: string, path: string) {
  const entry = await entryAt(place, tree, path);
  if (!entry || entry.mode === MODE.folder || entry.mode === MODE.submodule) return undefined;
  const how = entry.mode === MODE.link ? ["blob"] : ["--filters", `--path=${path}`];
  return fileOf(entry, await gitBytes(place, ["cat-file", ...how, entry.id]));
}

function layOver(control: GitPlace, terms: Lease, base: string, commit: string): Promise<void> {
  return withSpareIndex(control, async (place, index) => {
    const changes = await entriesChanged(place, base, commit);
    const entries = new Map(sideOf(changes, "after"));
    for (const change of changes.filter(({ path }) => terms.prepared.includes(path))) {
      const prepared = await entryAt(place, terms.tree, change.path);
      if (prepared) entries.set(change.path, await replay(place, change, prepared));
    }
    const tree = await treeWith(place, terms.tree, entries);
    await copyIndex(terms.index, index);
    await git(place, ["read-tree", "--reset", "-u", tree]);
  });
}
