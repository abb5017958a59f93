import { InputError } from "../platform/errors";
import { forkProgram } from "../platform/fork";
import type { Answer } from "../runner/control";
import type { JobInput, JobName, JobOutput } from "./jobs";
import type { FromWorker, ToWorker } from "./messages";

export interface Job<Output> {
  done: Promise<Output>;
  cancel(): void;
  answer(answer: Answer): void;
}

/** Runs a job on the repository at `root` in a process of its own. It is cancelled if this one ends. */
export function startJob<Name extends JobName>(
  root: string,
  name: Name,
  input: JobInput<Name>,
  onProgress?: (text: string) => void,
  env = process.env,
): Job<JobOutput<Name>> {
  const worker = forkProgram("worker.js", root, env);
  const done = new Promise<JobOutput<Name>>((resolve, reject) => {
    let stderr = "";
    worker.stderr?.on(
      "data",
      (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-2000)),
    );
    worker.on("message", (message: FromWorker) => {
      if (message.type === "progress") onProgress?.(message.text);
      else if (message.type === "done") resolve(message.output as JobOutput<Name>);
      else reject(errorOf(message));
    });
    worker.on("error", reject);
    worker.on("close", (code, signal) => {
      reject(
        new Error(
          `Forkpoint's worker ended early (${signal ?? `exit code ${code ?? 0}`}). ${stderr}`,
        ),
      );
    });
  });
  const send = (message: ToWorker) => worker.connected && worker.send(message);
  send({ type: "start", name, input });
  return {
    done,
    cancel: () => void send({ type: "cancel" }),
    answer: (answer) => void send({ type: "answer", answer }),
  };
}

function errorOf({ name, message, isInputError }: Extract<FromWorker, { type: "failed" }>): Error {
  const error = isInputError ? new InputError(message) : new Error(message);
  error.name = name;
  return error;
}
