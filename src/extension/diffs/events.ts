// Reads events of trajectories for the editor. A line can be many megabytes long, and parsing one
// of those would stall the extension host, so a worker does that.
import { tmpdir } from "node:os";
import { readOutline, readText, type EventLine, type TextPlace } from "../../store/event-lines";
import { Worker } from "../../worker/client";

const LONGEST_LINE = 512 * 1024;
const WORKER_LINGERS_MS = 10_000;

export function isLong({ length }: Pick<EventLine, "length">): boolean {
  return length > LONGEST_LINE;
}

export function outlineAt(line: EventLine) {
  return isLong(line) ? worker().start("readOutline", line).done : readOutline(line);
}

export function textAt(place: TextPlace) {
  return isLong(place.line) ? worker().start("readText", place).done : readText(place);
}

let shared: { worker: Worker; timer: NodeJS.Timeout } | undefined;

/** One long line is seldom alone. */
function worker(): Worker {
  const close = () => {
    shared?.worker.close();
    shared = undefined;
  };
  shared ??= { worker: new Worker(tmpdir()), timer: setTimeout(close, WORKER_LINGERS_MS).unref() };
  shared.timer.refresh();
  return shared.worker;
}
