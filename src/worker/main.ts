// The process that runs one job for the editor, so that the extension host never stalls and a
// closed window still ends its trials in good order.
import { InputError, messageOf } from "../platform/errors";
import { permissionDesk, type Control } from "../runner/control";
import { JOBS } from "./jobs";
import type { FromWorker, ToWorker } from "./messages";

const cancelled = new AbortController();
const control: Control = {
  signal: cancelled.signal,
  desk: permissionDesk(),
  onProgress: (text) => void send({ type: "progress", text }),
};

for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(event, () => cancelled.abort());
}
process.on("message", (message: ToWorker) => {
  if (message.type === "cancel") cancelled.abort();
  else if (message.type === "answer") control.desk.answer(message.answer);
  else
    void perform(message)
      .then(send)
      .then(() => process.exit());
});

async function perform({ name, input }: Extract<ToWorker, { type: "start" }>): Promise<FromWorker> {
  const job = JOBS[name] as (input: unknown, control: Control) => Promise<unknown>;
  try {
    return { type: "done", output: await job(input, control) };
  } catch (error) {
    const name = error instanceof Error ? error.name : "Error";
    return {
      type: "failed",
      name,
      message: messageOf(error),
      isInputError: error instanceof InputError,
    };
  }
}

/** Settles whether or not the editor is still there to hear it. */
function send(message: FromWorker): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, undefined, undefined, resolve));
}
