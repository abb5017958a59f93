// The output of a setup command that only installs node_modules. It is made once, and then copied
// to each trial. Whatever is not known to work at another path is left for every trial to build.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
} from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { git } from "../../platform/git/run";

const PLAIN_INSTALL =
  /^(npm (ci|install|i)|pnpm (install|i)|yarn( install)?|bun (install|i))( --?[\w=.-]+)*$/;
const OUTPUT = /(^|\/)(node_modules\/|package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

/** Files that can change what an install gives. */
export const INSTALL_INPUT =
  /(^|\/)(package[^/]*\.json|[^/]*(npm|yarn|bun)[^/]*|[^/]*\.(patch|tgz))$/;

export interface Installed {
  folder: string;
  /** Relative to the root. Folders end in a slash. */
  paths: string[];
}

export function isPlainInstall(command = ""): boolean {
  return PLAIN_INSTALL.test(command.trim());
}

/** Keeps a copy of `paths`, which are all that setup made in `root`, if they are relocatable. */
export async function keepInstalled(
  root: string,
  paths: string[],
  scratch: string,
): Promise<Installed | undefined> {
  if (paths.length === 0 || !paths.every((path) => OUTPUT.test(path))) return undefined;
  // The folder above the root has a random name, which native builds and some shims write down.
  const search = [
    "grep",
    "--no-index",
    "--files-with-matches",
    "--fixed-strings",
    "-e",
    basename(dirname(root)),
    "--",
    ...paths,
  ];
  const found = await git({ root }, search, { allow: [1] });
  if (found || paths.some((path) => hasAbsoluteLink(join(root, path)))) return undefined;
  const folder = await mkdtemp(join(scratch, "installed-"));
  await cloneInstalled({ folder: root, paths }, folder);
  return { folder, paths };
}

/** In a scrubbed checkout that had a clone before, only the `disturbed` folders lack anything. */
export async function cloneInstalled(
  { folder, paths }: Installed,
  root: string,
  disturbed?: Set<string>,
): Promise<void> {
  async function copy(path: string, isDeep: boolean): Promise<void> {
    const [from, to] = [folder + path, root + path];
    const stats = lstatSync(from);
    if (!stats.isDirectory()) {
      if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
      else copyFileSync(from, to, constants.COPYFILE_FICLONE);
      return;
    }
    const present = new Set(isDeep ? [] : readdirSync(to));
    mkdirSync(to, { recursive: true });
    for (const name of readdirSync(from))
      if (!present.has(name)) await copy(`${path}/${name}`, true);
    await breathe();
  }

  for (const path of paths.map((each) => `/${each.replace(/\/$/, "")}`)) {
    if (!existsSync(root + path) || !lstatSync(root + path).isDirectory()) await copy(path, true);
    for (const inner of disturbed ?? [])
      if (`${inner}/`.startsWith(`${path}/`)) await copy(inner, false);
  }
}

function hasAbsoluteLink(path: string): boolean {
  if (!lstatSync(path).isDirectory()) return false;
  return readdirSync(path, { withFileTypes: true }).some((entry) => {
    const inner = join(path, entry.name);
    return entry.isSymbolicLink()
      ? isAbsolute(readlinkSync(inner))
      : entry.isDirectory() && hasAbsoluteLink(inner);
  });
}
