// Serves one trajectory to a page: its events a batch at a time and without their bodies, and any
// one call's bodies on request. Only each call's place in the file stays in memory.
import { setTimeout } from "node:timers/promises";
import { lineReader, type Line } from "../../platform/lines";
import type { CallBody, TraceBatch } from "../../protocol/workbench";
import { editsOf, parseTraceEvent, type EventLine } from "../../store/event-lines";
import type { TraceEvent } from "../../trace/events";
import { withoutBodies } from "../../trace/trace";
import { isLong, outlineAt } from "../diffs/events";
import type { NamedTrial } from "../diffs/open";

/** What a live agent does within this time reaches the page as one message. */
const LIVE_BATCH_MS = 120;

export interface TraceSource {
  path: string;
  /** Whose trace it is, as things stand now. A Reference or a session is no trial. */
  owner: () => { name: string; trial?: NamedTrial };
  isGrowing: () => boolean;
}

type Batch = Omit<TraceBatch, "type" | "traceId">;

export class TraceFeed {
  private readonly reader;
  private readonly places = new Map<string, { input?: EventLine; output?: EventLine }>();
  /** Some sources reuse ids, so the page knows a call by the offset at which it starts. */
  private readonly pageIds = new Map<string, string>();
  private caughtUp = false;

  constructor(readonly source: TraceSource) {
    this.reader = lineReader(source.path);
  }

  /** At the end of a growing file, waits for more. Undefined once `signal` has aborted. */
  async next(signal: AbortSignal): Promise<Batch | undefined> {
    while (!signal.aborted) {
      if (this.caughtUp) await setTimeout(LIVE_BATCH_MS);
      // Asked before reading, so that lines written just before the end are not missed.
      const growing = this.source.isGrowing();
      const lines = await this.reader.next();
      if (lines.length > 0) return this.batchOf(lines, this.caughtUp ? "live" : "loading");
      if (!growing) return this.batchOf([], "complete");
      if (!this.caughtUp) {
        this.caughtUp = true;
        return this.batchOf([], "live");
      }
    }
    return undefined;
  }

  lineOf(callId: string, part: "input" | "output"): EventLine | undefined {
    return this.places.get(callId)?.[part];
  }

  async bodyOf(callId: string): Promise<CallBody> {
    const lines = [this.lineOf(callId, "input"), this.lineOf(callId, "output")];
    const [input, output] = await Promise.all(lines.map(async (line) => line && outlineAt(line)));
    const hasEdits = editsOf(input?.event).length > 0;
    return { input: input?.preview, output: output?.preview, hasEdits };
  }

  private async batchOf(lines: Line[], progress: Batch["progress"]): Promise<Batch> {
    const events: TraceEvent[] = [];
    for (const { bytes, offset } of lines) {
      const line = { path: this.source.path, offset, length: bytes.length };
      const event = isLong(line)
        ? (await outlineAt(line))?.event
        : parseTraceEvent(bytes.toString());
      if (event) events.push(this.index(withoutBodies(event), line));
    }
    return { events, progress, skippedLines: lines.length - events.length };
  }

  private index(event: TraceEvent, line: EventLine): TraceEvent {
    if (!("toolCallId" in event)) return event;
    const known = event.type !== "tool-call-started" && this.pageIds.get(event.toolCallId);
    const toolCallId = known || String(line.offset);
    this.pageIds.set(event.toolCallId, toolCallId);
    const part = event.type === "tool-call-result" ? "output" : "input";
    this.places.set(toolCallId, { ...this.places.get(toolCallId), [part]: line });
    return { ...event, toolCallId };
  }
}
