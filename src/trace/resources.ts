// Which files, patterns, commands and addresses each of two runs touched. A shared resource shows
// that both named it, and nothing about why or to what effect.
import type { Call } from "./trace";

export type ResourceType = "file" | "pattern" | "command" | "address";

export interface ResourceUse {
  /** The indexes of the calls that named it. */
  calls: number[];
  /** One of them changed it, and did not fail. */
  edited: boolean;
}

export interface LedgerEntry {
  resource: string;
  type: ResourceType;
  left: ResourceUse;
  right: ResourceUse;
  usedBy: "both" | "left" | "right";
}

/** In the order of first use, the left run's resources first. */
export function resourceLedger(left: readonly Call[], right: readonly Call[]): LedgerEntry[] {
  const entries = new Map<string, LedgerEntry>();
  const unused = (): ResourceUse => ({ calls: [], edited: false });
  const enter = (side: "left" | "right", call: Call, index: number) => {
    const edits = call.editedPaths.length > 0;
    const type = edits ? "file" : resourceTypeOf(call);
    for (const resource of edits ? call.editedPaths : call.resource ? [call.resource] : []) {
      const key = `${type} ${resource}`;
      const entry = entries.get(key) ?? {
        resource,
        type,
        left: unused(),
        right: unused(),
        usedBy: side,
      };
      entries.set(key, entry);
      entry[side].calls.push(index);
      entry[side].edited ||= edits && call.status !== "failed";
      if (entry.usedBy !== side) entry.usedBy = "both";
    }
  };
  left.forEach((call, index) => enter("left", call, index));
  right.forEach((call, index) => enter("right", call, index));
  return [...entries.values()];
}

/** A search for "test" and a folder of that name are different resources. */
export function resourceTypeOf({ kind, operation }: Call): ResourceType {
  if (kind === "execute") return "command";
  if (kind === "fetch") return "address";
  return kind === "search" && operation !== "list" ? "pattern" : "file";
}
