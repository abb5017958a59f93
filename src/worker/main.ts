// The process that runs jobs for the editor, so that the extension host never stalls and a closed
// window still ends its trials in good order.
import { InputError, messageOf } from "../platform/errors";
import { permissionDesk, type Control } from "../runner/control";
import { JOBS } from "./jobs";
import type { FromWorker, ToWorker } from "./messages";

type Start = Extract<ToWorker, { type: "start" }>;

const running = new Map<number, { cancelled: AbortController; control: Control }>();
let isClosing = false;

for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(event, () => {
    for (const { cancelled } of running.values()) cancelled.abort();
    close();
  });
}
process.on("message", (message: ToWorker) => {
  if (message.type === "close") close();
  else if (message.type === "start") void run(message);
  else if (message.type === "cancel") running.get(message.id)?.cancelled.abort();
  else running.get(message.id)?.control.desk.answer(message.answer);
});

/** Exits once every job has ended. */
function close(): void {
  isClosing = true;
  if (running.size === 0) process.exit();
}

async function run(start: Start): Promise<void> {
  const { id } = start;
  const cancelled = new AbortController();
  const control: Control = {
    signal: cancelled.signal,
    desk: permissionDesk(),
    onProgress: (text) => void send({ type: "progress", id, text }),
  };
  running.set(id, { cancelled, control });
  await send(await perform(start, control));
  running.delete(id);
  if (isClosing) close();
}

async function perform({ id, name, input }: Start, control: Control): Promise<FromWorker> {
  const job = JOBS[name] as (input: unknown, control: Control) => Promise<unknown>;
  try {
    return { type: "done", id, output: await job(input, control) };
  } catch (error) {
    return {
      type: "failed",
      id,
      name: error instanceof Error ? error.name : "Error",
      message: messageOf(error),
      isInputError: error instanceof InputError,
    };
  }
}

/** Settles whether or not the editor is still there to hear it. */
function send(message: FromWorker): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, undefined, undefined, resolve));
}
