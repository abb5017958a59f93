// Writes a comparison's log. Only the holder of the comparison's claim may open one.
import { truncate } from "node:fs/promises";
import { foldLog, type Comparison } from "../evidence/comparison";
import type { LogEntry, LogEvent } from "../evidence/log";
import { textFile, type Bundle } from "../platform/bundle";
import { InputError } from "../platform/errors";
import { openAppender } from "./appender";
import { logReader } from "./comparisons";
import { publish } from "./publish";
import { experimentFolder, logPath, type Store } from "./store";

export interface Journal {
  /** The state after the last entry. */
  readonly comparison: Comparison;
  append(entry: LogEntry): void;
  close(): void;
}

export type Listener = (event: LogEvent, comparison: Comparison) => void;

export async function openJournal(
  store: Store,
  experimentId: string,
  listener?: Listener,
): Promise<Journal> {
  const reader = logReader(store, experimentId);
  let comparison = await reader.read();
  const path = logPath(store, experimentId);
  // A crash can leave half a line, which would spoil the next.
  await truncate(path, reader.size());
  const appender = openAppender(path);
  return {
    get comparison() {
      return comparison;
    },
    append(entry) {
      const event = { ...entry, experimentId, at: Date.now() };
      appender.append(event);
      comparison = foldLog([event], comparison);
      listener?.(event, comparison);
    },
    close: () => appender.close(),
  };
}

/** Starts a comparison's folder with its first event and `files`, all at once or not at all. */
export async function createJournal(
  store: Store,
  experimentId: string,
  locked: Extract<LogEntry, { type: "locked" }>,
  files: Bundle = new Map(),
): Promise<void> {
  const log = textFile(`${JSON.stringify({ ...locked, experimentId, at: Date.now() })}\n`);
  const folder = experimentFolder(store, experimentId);
  if (!(await publish(store, folder, new Map([...files, ["events.jsonl", log]])))) {
    throw new InputError(`This repository already has a comparison "${experimentId}".`);
  }
}
