// Replaces a checkpoint's instruction files with those of another state of the repository.
import { posix } from "node:path";
import pLimit from "p-limit";
import type { Checkpoint, Overlay } from "../checkpoint/adapter";
import type { Bundle, BundledFile } from "../platform/bundle";
import { InputError } from "../platform/errors";
import { isPortable, liesAtAny } from "../platform/paths";
import { isInstructionFile } from "./instructions";

export type Files = Pick<Checkpoint, "list" | "read">;

const PARALLEL_READS = 8;
const MAX_LINK_DEPTH = 8;

/**
 * An overlay holds no links, so a link such as CLAUDE.md to AGENTS.md becomes a copy of what it
 * leads to. Where the checkpoint's own link gives the same text it stays, and so moves nothing.
 */
export async function swapInstructions(checkpoint: Files, source: Files): Promise<Overlay> {
  const paths = await source.list();
  const write: Bundle = new Map();
  const kept = new Set<string>();
  for (const [path, file] of await readAll(source, paths.filter(isInstructionFile))) {
    if (!file.link) {
      write.set(path, file);
    } else if (await linkServes(checkpoint, source, paths, path)) {
      kept.add(path);
    } else {
      for (const entry of await follow(source, paths, path)) write.set(...entry);
    }
  }
  const remove = (await checkpoint.list()).filter(
    (path) => isInstructionFile(path) && !write.has(path) && !kept.has(path),
  );
  return { write, remove };
}

/** Whether the checkpoint has this link too, and it will lead to the same text after the swap. */
async function linkServes(checkpoint: Files, source: Files, paths: string[], path: string) {
  const [ours, theirs] = await Promise.all([checkpoint.read(path), source.read(path)]);
  if (!theirs || !isSame(ours, theirs)) return false;
  const target = targetOf(path, theirs);
  if (isInstructionFile(target) || !isPortable(target)) return true;
  const [before, after] = await Promise.all([
    follow(checkpoint, await checkpoint.list(), path),
    follow(source, paths, path),
  ]);
  return (
    before.size === after.size && [...after].every(([at, file]) => isSame(before.get(at), file))
  );
}

/** The files that a reader finds at or below `path`, through any links. */
async function follow(source: Files, paths: string[], path: string, depth = 0): Promise<Bundle> {
  const found: Bundle = new Map();
  const below = paths.filter((other) => liesAtAny([path], other));
  for (const [at, file] of await readAll(source, below)) {
    if (!file.link) {
      found.set(at, file);
      continue;
    }
    const target = targetOf(at, file);
    if (!isPortable(target) || depth === MAX_LINK_DEPTH) {
      throw new InputError(
        `The instruction file ${at} is a link that leads out of the repository or in a circle. ` +
          "Replace it with a copy, or put the instructions in a harness folder.",
      );
    }
    for (const [reached, content] of await follow(source, paths, target, depth + 1)) {
      found.set(at + reached.slice(target.length), content);
    }
  }
  return found;
}

async function readAll(source: Files, paths: string[]): Promise<Bundle> {
  const entries = await pLimit(PARALLEL_READS).map(paths, async (path) => {
    const file = await source.read(path);
    return file ? [[path, file] as const] : [];
  });
  return new Map(entries.flat());
}

function targetOf(path: string, link: BundledFile): string {
  const target = Buffer.from(link.content).toString().replace(/\/$/, "");
  return posix.isAbsolute(target) ? target : posix.join(posix.dirname(path), target);
}

function isSame(a: BundledFile | undefined, b: BundledFile): boolean {
  return a !== undefined && !a.link === !b.link && Buffer.compare(a.content, b.content) === 0;
}
