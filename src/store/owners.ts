// One process at a time writes a comparison. Its claim is a file that outlives a crash, which is
// how the next process knows that there is work to save and a scratch folder to sweep.
import { mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { parseDocument } from "../platform/documents";
import { ifPresent, InputError } from "../platform/errors";
import { identityOf } from "../platform/process/identity";
import type { Store } from "./store";

const Owner = Type.Object({
  schemaVersion: Type.Literal("forkpoint-owner.v1"),
  host: Type.String(),
  pid: Type.Integer(),
  identity: Type.Optional(Type.String()),
  scratch: Type.Optional(Type.String()),
});
type Owner = Static<typeof Owner>;

export interface Claim {
  /** The scratch folder of a dead owner. */
  leftover?: string;
  /** Names the folder to sweep if this process dies. */
  setScratch(path: string): Promise<void>;
  /** With `unfinished`, the claim stays on disk as a dead one, so that the next start tries again. */
  release(options?: { unfinished: boolean }): Promise<void>;
}

export class BusyError extends InputError {}

/** A process on another machine cannot be looked up, so it shows that it lives by touching its claim. */
const HEARTBEAT_MS = 20_000;
const SILENCE_MS = 6 * HEARTBEAT_MS;

export async function claim(store: Store, name: string): Promise<Claim> {
  const path = ownerPath(store, name);
  const identity = await identityOf(process.pid);
  let owner: Owner = {
    schemaVersion: "forkpoint-owner.v1",
    host: hostname(),
    pid: process.pid,
    identity,
  };
  const record = (change: Partial<Owner>) => {
    owner = { ...owner, ...change };
    return writeFileAtomic(path, JSON.stringify(owner), { fsync: false });
  };

  await mkdir(ownersFolder(store), { recursive: true });
  const retries = { retries: 100, minTimeout: 20, maxTimeout: 200 };
  const unlock = await lock(path, { realpath: false, stale: 5000, retries });
  try {
    const earlier = await readOwner(path);
    if (earlier && (await isAlive(earlier, path))) {
      throw new BusyError(
        `${name} is in use by process ${earlier.pid} on ${earlier.host}. Wait for it, or cancel it there.`,
      );
    }
    await record({ scratch: earlier?.scratch });
  } finally {
    await unlock();
  }

  const beat = () => Promise.allSettled([utimes(path, new Date(), new Date())]);
  const heartbeat = setInterval(() => void beat(), HEARTBEAT_MS).unref();
  return {
    leftover: owner.scratch,
    setScratch: (scratch) => record({ scratch }),
    async release(options) {
      clearInterval(heartbeat);
      // If even this write fails, the claim is dead as soon as the process is.
      if (options?.unfinished) await Promise.allSettled([record({ identity: undefined })]);
      else await rm(path, { force: true });
    },
  };
}

export async function hasLiveOwner(store: Store, name: string): Promise<boolean> {
  const path = ownerPath(store, name);
  const owner = await readOwner(path);
  return owner !== undefined && isAlive(owner, path);
}

/** The names whose owner died. */
export async function abandonedClaims(store: Store): Promise<string[]> {
  const files = (await ifPresent(readdir(ownersFolder(store)))) ?? [];
  const names = files
    .filter((file) => file.endsWith(".json"))
    .map((file) => basename(file, ".json"));
  const live = await Promise.all(names.map((name) => hasLiveOwner(store, name)));
  return names.filter((_, index) => !live[index]);
}

async function isAlive({ host, pid, identity }: Owner, path: string): Promise<boolean> {
  if (identity === undefined) return false;
  if (host === hostname()) return identity === (await identityOf(pid));
  return Date.now() - ((await ifPresent(stat(path)))?.mtimeMs ?? 0) < SILENCE_MS;
}

async function readOwner(path: string): Promise<Owner | undefined> {
  const bytes = await ifPresent(readFile(path));
  // A power cut can leave the file empty, and its owner is then certainly gone.
  return bytes?.length ? parseDocument(bytes, Owner, `The claim ${path}`) : undefined;
}

function ownersFolder(store: Store): string {
  return join(store.root, "owners");
}

function ownerPath(store: Store, name: string): string {
  return join(ownersFolder(store), `${name}.json`);
}
