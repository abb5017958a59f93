// The reasons for which Forkpoint itself ends a session. The first one counts.
import { LIMITS } from "../evidence/limits";
import type { Ending } from "../evidence/report";
import { messageOf } from "../platform/errors";
import type { TraceEvent } from "../trace/events";
import type { SessionRequest } from "./session";

export interface Stopper {
  signal: AbortSignal;
  stop: (ending: Ending) => void;
  cause: () => Ending | undefined;
  /** Stamps an event and passes it on. Stops the session when no more can be kept. */
  emit: (event: TraceEvent) => void;
}

/** Room for the ids that the runner adds to each line. */
const STAMP_BYTES = 256;

export function stopperOf({
  signal,
  onEvent,
}: Pick<SessionRequest, "signal" | "onEvent">): Stopper {
  const controller = new AbortController();
  let cause: Ending | undefined;
  let bytes = 0;

  const cancel = () => stop({ reason: "cancelled" });
  const stop = (ending: Ending) => {
    cause ??= ending;
    signal.removeEventListener("abort", cancel);
    controller.abort();
  };
  signal.addEventListener("abort", cancel);
  if (signal.aborted) cancel();

  const emit = (event: TraceEvent) => {
    bytes += Buffer.byteLength(JSON.stringify(event)) + STAMP_BYTES;
    if (bytes > LIMITS.trajectoryBytes) {
      const limit = `${LIMITS.trajectoryBytes / 2 ** 20} MiB`;
      stop({ reason: "crash", detail: `The agent's trace passed the limit of ${limit}.` });
      return;
    }
    try {
      onEvent({ ...event, at: Date.now() });
    } catch (error) {
      stop({ reason: "host-error", detail: messageOf(error) });
    }
  };
  return { signal: controller.signal, stop, cause: () => cause, emit };
}
