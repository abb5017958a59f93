import { readFile } from "node:fs/promises";
import { ifPresent } from "../errors";
import { findProcess } from "./table";

/** Differs when an id is reused. Undefined for a process that is dead or a zombie. */
export async function identityOf(pid: number): Promise<string | undefined> {
  const row = await findProcess(pid);
  if (!row) return undefined;
  // Linux counts start times from the boot, so they can repeat after the next one.
  const boot = await ifPresent(readFile("/proc/sys/kernel/random/boot_id", "utf8"));
  return [pid, row.started, boot?.trim()].join(":");
}
