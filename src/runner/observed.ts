// Turns a recorded session into the trajectory that views read.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { redactorFor, redactValue } from "../agent/redaction";
import { LIMITS } from "../evidence/limits";
import { openSession } from "../history/session-file";
import { refuseLargerThan } from "../platform/documents";
import type { TraceEvent } from "../trace/events";

/** Writes the session at `path` to `into`, for a view that needs no comparison. */
export async function spoolSession(path: string, into: string) {
  const session = await openSession(path);
  await pipeline(trajectoryLines(session.events()), createWriteStream(into));
  return { format: session.format, label: session.label, skippedLines: session.skippedLines };
}

export async function* trajectoryLines(events: AsyncIterable<TraceEvent>): AsyncIterable<Buffer> {
  const redact = redactorFor(process.env);
  let size = 0;
  for await (const event of events) {
    const line = Buffer.from(`${JSON.stringify(redactValue(event, redact))}\n`);
    refuseLargerThan(LIMITS.trajectoryBytes, (size += line.length), "The session's trace");
    yield line;
  }
}
