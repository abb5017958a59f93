// Reads any one session file, recognised by its content.
import { open, stat } from "node:fs/promises";
import { basename } from "node:path";
import { hasCode, ifPresent, InputError } from "../platform/errors";
import type { TraceEvent } from "../trace/events";
import { traceFold, type Trace } from "../trace/trace";
import { newestSessionIn } from "./opencode-store";
import { FORMATS, startReading, type Reading, type Source } from "./reading";
import { recordsIn } from "./records";

export interface SessionFile {
  /** The format's id, such as `claude-code`. */
  format: string;
  /** The format and the file's name, in a person's words. */
  label: string;
  /** Reads the file anew on each call. */
  events(): AsyncIterable<TraceEvent>;
  /** Known once `events` has been read to its end. */
  skippedLines: number;
}

/** `worktrees` are folders that paths are made relative to, if the session ran in or below one. */
export async function openSession(
  path: string,
  worktrees?: readonly string[],
): Promise<SessionFile> {
  const source = await sourceAt(path);
  const opening = startReading(source, "whole", worktrees);
  for await (const events of checkedBatches(source, opening)) if (events.length > 0) break;
  const session: SessionFile = {
    format: opening.format?.id ?? "",
    label: `${opening.format?.label ?? ""} · ${basename(path)}`,
    skippedLines: 0,
    async *events() {
      const reading = startReading(source, "whole", worktrees);
      for await (const events of reading.batches) yield* events;
      session.skippedLines = reading.skippedLines;
    },
  };
  return session;
}

export async function readTrace(
  path: string,
): Promise<{ trace: Trace; format: string; skippedLines: number }> {
  const source = await sourceAt(path);
  const reading = startReading(source, "whole");
  const { trace, add, close } = traceFold();
  for await (const events of checkedBatches(source, reading)) events.forEach(add);
  close();
  return { trace, format: reading.format?.id ?? "", skippedLines: reading.skippedLines };
}

/** The reading's batches. If they hold nothing at all, it ends with an error that says why. */
export async function* checkedBatches({ name }: Source, reading: Reading) {
  let isEmpty = true;
  for await (const events of reading.batches) {
    isEmpty &&= events.length === 0;
    yield events;
  }
  if (!isEmpty) return;
  const known = FORMATS.map(({ label }) => label).join(", ");
  throw new InputError(
    reading.format
      ? `The ${reading.format.label} session ${name} holds no request and no call. Choose another.`
      : `${name} is not an agent session. Choose a file in one of these formats: ${known}.`,
  );
}

const SQLITE = "SQLite format 3\0";

export async function sourceAt(path: string): Promise<Source> {
  const stats = await ifPresent(stat(path));
  if (!stats) throw new InputError(`The session ${path} does not exist. Check the path.`);
  if (!stats.isFile()) {
    throw new InputError(
      `The session ${path} is ${stats.isDirectory() ? "a folder" : "not a regular file"}. Name a file.`,
    );
  }
  if (stats.size === 0)
    throw new InputError(`${path} is empty, so it is not an agent session. Choose another file.`);
  return (await signatureOf(path)) === SQLITE ? newestSessionIn(path) : fileSource(path);
}

export function fileSource(path: string, cwd?: string): Source {
  return { name: path, files: [path], cwd, records: (extent) => recordsIn(path, extent) };
}

async function signatureOf(path: string): Promise<string> {
  const file = await open(path).catch((error: unknown) => {
    if (!hasCode(error, "EACCES", "EPERM")) throw error;
    throw new InputError(`The session ${path} cannot be read. Check its permissions.`);
  });
  try {
    return (await file.read(Buffer.alloc(SQLITE.length))).buffer.toString("latin1");
  } finally {
    await file.close();
  }
}
