// Reads comparisons from their logs, finished or not.
import { readdir } from "node:fs/promises";
import { Type } from "@sinclair/typebox";
import { foldLog, interruptionOf, type Comparison } from "../evidence/comparison";
import { LOG_VERSION, LogEntry, LogStamp, type LogEvent } from "../evidence/log";
import { problemWith } from "../evidence/problems";
import { Id } from "../evidence/shapes";
import { checked } from "../platform/documents";
import { ifPresent, InputError, messageOf } from "../platform/errors";
import { lineReader, type Line } from "../platform/lines";
import { hasLiveOwner } from "./owners";
import { experimentsFolder, logPath, unknownComparison, type Store } from "./store";

const POLL_MS = { running: 100, resting: 400 };

/** Ids, newest first. */
export async function listComparisons(store: Store): Promise<string[]> {
  const names = (await ifPresent(readdir(experimentsFolder(store)))) ?? [];
  return names
    .filter((name) => !problemWith(Id, name))
    .sort()
    .reverse();
}

/** A comparison whose host died reads as interrupted, even before anything has recovered it. */
export function readComparison(store: Store, experimentId: string): Promise<Comparison> {
  return comparisonReader(store, experimentId)();
}

/** Calls `onChange` with the present state, and again whenever any process changes it. */
export function followComparison(
  store: Store,
  experimentId: string,
  onChange: (comparison: Comparison) => void,
  onError?: (error: unknown) => void,
): { dispose(): void } {
  const read = comparisonReader(store, experimentId);
  let last: Comparison | undefined;
  let timer: NodeJS.Timeout | undefined;
  let disposed = false;
  const look = async () => {
    const comparison = await read();
    if (disposed) return;
    timer = setTimeout(start, comparison.stop ? POLL_MS.resting : POLL_MS.running);
    if (comparison !== last) onChange((last = comparison));
  };
  const start = () => void look().catch((error: unknown) => onError?.(error));
  start();
  return {
    dispose() {
      disposed = true;
      clearTimeout(timer);
    },
  };
}

/** Each call folds what was appended since the last. An unchanged state is the same object. */
export function comparisonReader(store: Store, experimentId: string): () => Promise<Comparison> {
  const log = logReader(store, experimentId);
  const interrupted = new WeakMap<Comparison, Comparison>();
  return async function read() {
    const comparison = await log.read();
    const endings = interruptionOf(comparison);
    if (endings.length === 0 || (await hasLiveOwner(store, experimentId))) return comparison;
    // The owner may have finished, rather than died, since the log was read.
    if ((await log.read()) !== comparison) return read();
    const stamped = endings.map((entry) => ({ ...entry, experimentId, at: Date.now() }));
    const ended = interrupted.get(comparison) ?? foldLog(stamped, comparison);
    interrupted.set(comparison, ended);
    return ended;
  };
}

/** Folds the log exactly as written. `size` is the length of its whole lines so far. */
export function logReader(store: Store, experimentId: string) {
  const path = logPath(store, experimentId);
  const lines = lineReader(path);
  let comparison: Comparison | undefined;
  let size = 0;
  return {
    size: () => size,
    async read(): Promise<Comparison> {
      for (let batch = await lines.next(); batch.length > 0; batch = await lines.next()) {
        comparison = foldLog(
          batch.map((line) => parseEvent(line, path)),
          comparison,
        );
        size += batch.reduce((sum, { bytes }) => sum + bytes.length + 1, 0);
      }
      if (!comparison) throw unknownComparison(experimentId);
      return comparison;
    },
  };
}

const Versioned = Type.Object({ schemaVersion: Type.Optional(Type.String()) });

export function parseEvent({ bytes, offset }: Line, path: string): LogEvent {
  const name = `The event at byte ${offset} of ${path}`;
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch (error) {
    throw new InputError(`${name} is damaged: ${messageOf(error)}.`);
  }
  const { schemaVersion = LOG_VERSION } = checked(Versioned, value, name);
  if (schemaVersion !== LOG_VERSION) {
    throw new InputError(`${path} has the format ${schemaVersion}. Update Forkpoint to open it.`);
  }
  return { ...checked(LogStamp, value, name), ...checked(LogEntry, value, name) };
}
