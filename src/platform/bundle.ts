// A set of files held in memory: a harness, hidden tests, or a whole lock.
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { LIMITS } from "../evidence/limits";
import { digest, digestOfValue } from "./digest";
import { refuseLargerThan } from "./documents";
import { ifPresent, InputError } from "./errors";
import { resolvePortable } from "./paths";

export interface BundledFile {
  content: Uint8Array;
  executable?: boolean;
  /** The content is a symbolic link's target. Only files read from git are links. */
  link?: boolean;
}

/** By relative path with forward slashes. */
export type Bundle = Map<string, BundledFile>;

const LITTER = ["**/.git", "**/.git/**", "**/.DS_Store", "**/Thumbs.db"];

/** Reads every file below `folder`. Links are followed as long as they stay inside it. */
export async function readBundle(
  folder: string,
  what: string,
  limit: number = LIMITS.bundleBytes,
): Promise<Bundle> {
  if (!(await ifPresent(stat(folder)))?.isDirectory()) {
    throw new InputError(`The ${what} ${folder} is not a folder. Check the path.`);
  }
  const bundle: Bundle = new Map();
  let size = 0;
  for (const path of (await glob("**", { cwd: folder, dot: true, ignore: LITTER })).sort()) {
    const source = await resolvePortable(folder, path, `A file of the ${what}`);
    const stats = await stat(source);
    size += stats.size;
    refuseLargerThan(limit, size, `The ${what} ${folder}`);
    bundle.set(path, { content: await readFile(source), executable: (stats.mode & 0o100) !== 0 });
  }
  return bundle;
}

/** Writes into a folder that Forkpoint made itself, so that no link lies in the way. */
export async function writeBundle(folder: string, bundle: Bundle): Promise<void> {
  for (const [path, { content, executable }] of bundle) {
    const target = join(folder, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, content, { mode: executable ? 0o755 : 0o644 });
  }
}

export function digestOfBundle(bundle: Bundle): string {
  const entries = [...bundle].map(
    ([path, file]) => [path, [digest(file.content), file.executable ?? false]] as const,
  );
  return digestOfValue(Object.fromEntries(entries));
}

/** The same files, moved below `folder`. */
export function under(folder: string, bundle: Bundle): Bundle {
  return new Map([...bundle].map(([path, file]) => [`${folder}/${path}`, file]));
}

export function textFile(text: string): BundledFile {
  return { content: Buffer.from(text) };
}

export function jsonFile(value: object): BundledFile {
  return textFile(`${JSON.stringify(value, undefined, 2)}\n`);
}
