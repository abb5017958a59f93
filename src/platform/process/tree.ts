// Finds and ends everything that one program started, and nothing else.
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../errors";
import { listProcesses, type ProcessRow } from "./table";

export interface Tree {
  /** The name of an environment variable that only this tree's processes inherit. */
  marker: string;
  /** Epoch milliseconds, from just before the first process started. */
  spawnedAt: number;
  /** The first process, once it has started. */
  pid?: number;
  /** The first process is gone, so whoever has its id now is a stranger. */
  exited?: boolean;
}

/** How long a process has to act on SIGTERM. */
const GRACE_MS = 1000;
/** A process that is stuck in the kernel outlasts even SIGKILL, and must not hold up its host. */
const PATIENCE_MS = 5000;

export async function endTree(tree: Tree): Promise<void> {
  const findMembers = memberFinder(tree);
  const asked = new Set<number>();
  let members = await findMembers();
  const began = performance.now();
  for (let pause = 4; members.length > 0; pause = Math.min(pause * 2, 100)) {
    const waited = performance.now() - began;
    for (const pid of members) {
      if (waited >= GRACE_MS) signal(pid, "SIGKILL");
      else if (!asked.has(pid)) signal(pid, "SIGTERM");
      asked.add(pid);
    }
    if (waited >= PATIENCE_MS) return;
    await sleep(pause);
    members = await findMembers();
  }
}

/**
 * A member carries the marker, or has a member as its parent or as the leader of its group or
 * session. Members are remembered between looks, since ending a parent cuts the link to its children.
 */
function memberFinder(tree: Tree): () => Promise<number[]> {
  const startOf = new Map<number, number>();
  let isFirstLook = true;
  const descends = ({ ancestors, started }: ProcessRow) =>
    ancestors.some((ancestor) => (startOf.get(ancestor) ?? Infinity) <= started);

  return async () => {
    const rows = await listProcesses(tree);
    if (isFirstLook && tree.pid !== undefined) {
      const first = tree.exited ? undefined : rows.find(({ pid }) => pid === tree.pid);
      startOf.set(tree.pid, first?.started ?? -1);
    }
    isFirstLook = false;
    for (const { pid, started, marked } of rows) {
      if (marked) startOf.set(pid, started);
      else if (startOf.get(pid) !== started) startOf.delete(pid);
    }
    for (let known = 0; known < startOf.size;) {
      known = startOf.size;
      for (const row of rows.filter(descends)) startOf.set(row.pid, row.started);
    }
    return rows.map(({ pid }) => pid).filter((pid) => startOf.has(pid));
  };
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    // It has just ended, or has become another user's through sudo.
    if (!hasCode(error, "ESRCH", "EPERM")) throw error;
  }
}
