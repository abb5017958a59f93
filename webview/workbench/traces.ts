// Loads the traces that are on screen. The page asks for one batch after another, so the first rows
// show at once and a long trace never floods the channel that a click needs too.
import { useLayoutEffect, useState } from "preact/hooks";
import type { CallBody, ToWorkbench, TraceBatch } from "../../src/protocol/workbench";
import { traceFold, type Call, type Trace } from "../../src/trace/trace";
import { host } from "./host";
import { useWatched, Watched } from "./watched";

export interface LoadedTrace extends Trace {
  progress: TraceBatch["progress"];
  skippedLines: number;
}

/** Laying out rows takes time in proportion to their number, so it waits for this much growth. */
const GROWTH_BETWEEN_LAYOUTS = 2;

const NOT_STARTED: LoadedTrace = { ...traceFold().trace, progress: "complete", skippedLines: 0 };

class Loader extends Watched<LoadedTrace> {
  private readonly fold = traceFold();
  private skippedLines = 0;
  private asking = false;

  constructor(private readonly traceId: string) {
    super({ ...NOT_STARTED, progress: "loading" });
  }

  askForMore(): void {
    if (this.asking || !this.isWatched || this.value.progress === "complete") return;
    this.asking = true;
    host.post({ type: "read-trace", traceId: this.traceId });
  }

  receive({ events, progress, skippedLines }: TraceBatch): void {
    this.asking = false;
    // The host reads the next batch while this one is folded and drawn.
    if (progress !== "complete") this.askForMore();
    const { trace, add, close } = this.fold;
    events.forEach(add);
    if (progress === "complete") close();
    this.skippedLines += skippedLines;
    const shown = this.value;
    const hasGrown = trace.calls.length >= shown.calls.length * GROWTH_BETWEEN_LAYOUTS;
    if (progress !== "loading" || hasGrown) {
      const calls = snapshotOf(trace.calls, shown.calls);
      const messages = snapshotOf(trace.messages, shown.messages);
      this.set({ ...trace, calls, messages, progress, skippedLines: this.skippedLines });
    }
  }
}

/** The fold's lists grow in place, and views tell a change by a list's identity. */
function snapshotOf<Item>(items: Item[], last: Item[]): Item[] {
  const same = items.length === last.length && items.every((item, at) => item === last[at]);
  return same ? last : [...items];
}

const loaders = new Map<string, Loader>();

/** A trial that has not started has no trace id, and an empty trace. */
export function useTrace(traceId: string | undefined): LoadedTrace {
  if (traceId && !loaders.has(traceId)) loaders.set(traceId, new Loader(traceId));
  const loader = traceId ? loaders.get(traceId) : undefined;
  const trace = useWatched(loader);
  useLayoutEffect(() => loader?.askForMore(), [loader]);
  return trace ?? NOT_STARTED;
}

type BodyMessage = Extract<ToWorkbench, { type: "call" }>;
const lastBody = new Watched<BodyMessage | undefined>(undefined);

/** A call's input and output, fetched when it is selected and again when it changes. */
export function useCallBody(traceId: string, call: Call): CallBody | undefined {
  const [answer, setAnswer] = useState<BodyMessage>();
  const fits = (message?: BodyMessage) =>
    message?.traceId === traceId && message.callId === call.id;
  useLayoutEffect(() => {
    host.post({ type: "read-call", traceId, callId: call.id });
    return lastBody.watch(() => {
      if (fits(lastBody.value)) setAnswer(lastBody.value);
    });
  }, [traceId, call]);
  return fits(answer) ? answer?.body : undefined;
}

export function receiveTraceMessage(message: TraceBatch | BodyMessage): void {
  if (message.type === "trace") loaders.get(message.traceId)?.receive(message);
  else lastBody.set(message);
}
