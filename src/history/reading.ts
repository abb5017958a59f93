// One pass over a session's records: recognises their format by content, and yields their events.
import type { TraceEvent } from "../trace/events";
import { isFields, type Fields } from "../trace/fields";
import { agUi } from "./formats/ag-ui";
import { atif } from "./formats/atif";
import { claude } from "./formats/claude";
import { codex } from "./formats/codex";
import { timeOf, type Format, type Reader } from "./formats/format";
import { gemini } from "./formats/gemini";
import { neutral } from "./formats/neutral";
import { opencode } from "./formats/opencode";
import { pi } from "./formats/pi";
import { qoder } from "./formats/qoder";
import type { Batch, Extent } from "./records";
import { Transcript } from "./transcript";

export const FORMATS = [claude, codex, gemini, opencode, pi, qoder, agUi, atif, neutral];

/** A catalog's trajectory may mix the lines of these. */
const MIXABLE = [claude, qoder, agUi, neutral];
/** A file whose format shows in none of so many records is no session. */
const RECORDS_TO_RECOGNISE = 1000;

/** Where a session is kept: a file, or part of a database. */
export interface Source {
  /** A path, for messages and ids. */
  name: string;
  /** Files of which one changes whenever the session does. */
  files: string[];
  /** The session's folder, where its store knows it and its records may not. */
  cwd?: string;
  records(extent: Extent): AsyncIterable<Batch>;
}

/** Its fields fill in as `batches` is read. */
export interface Reading {
  batches: AsyncGenerator<TraceEvent[]>;
  transcript: Transcript;
  format?: Format;
  /** Lines that were not JSON, or of a type that the format is not known to have. */
  skippedLines: number;
}

export function startReading(
  source: Source,
  extent: Extent,
  worktrees?: readonly string[],
): Reading {
  const transcript = new Transcript(worktrees);
  const readers = new Map<Format, Reader>();
  const reading: Reading = { batches: batches(), transcript, skippedLines: 0 };
  transcript.describe({ cwd: source.cwd });

  async function* batches() {
    const waiting: (Fields | undefined)[] = [];
    for await (const batch of source.records(extent)) {
      for (const value of batch) {
        const record = unwrapped(value);
        reading.format ??= record && FORMATS.find(({ recognises }) => recognises(record));
        if (!reading.format) {
          if (waiting.push(record) > RECORDS_TO_RECOGNISE) return;
          continue;
        }
        while (waiting.length > 0) read(waiting.shift(), reading.format);
        read(record, reading.format);
      }
      yield transcript.take();
    }
    for (const reader of readers.values()) reader.finish?.();
    yield transcript.take();
  }

  function read(record: Fields | undefined, format: Format): void {
    if (record) {
      transcript.at = timeOf(record.timestamp ?? record.at ?? record.ts);
      transcript.opening.at ??= transcript.at;
      if (readerOf(format).read(record)) return;
      const other =
        MIXABLE.includes(format) && MIXABLE.find(({ recognises }) => recognises(record));
      if (other && readerOf(other).read(record)) return;
    }
    reading.skippedLines++;
  }

  function readerOf(format: Format): Reader {
    let reader = readers.get(format);
    if (!reader) readers.set(format, (reader = format.reader(transcript)));
    return reader;
  }

  return reading;
}

/** Catalogs may wrap each line in `{"event": …}`. */
function unwrapped(value: unknown): Fields | undefined {
  if (!isFields(value)) return undefined;
  const { event, type, timestamp } = value;
  // These two types hold another protocol's event.
  return isFields(event) && type !== "stream_event" && type !== "RAW"
    ? { timestamp, ...event }
    : value;
}
