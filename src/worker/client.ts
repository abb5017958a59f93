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

type OnProgress = (text: string) => void;

interface Waiting {
  resolve: (output: never) => void;
  reject: (error: Error) => void;
  onProgress?: OnProgress;
}

/** Runs one job on the repository at `root`, in a process of its own. */
export function startJob<Name extends JobName>(
  root: string,
  name: Name,
  input: JobInput<Name>,
  onProgress?: OnProgress,
): Job<JobOutput<Name>> {
  const worker = new Worker(root);
  worker.close();
  return worker.start(name, input, onProgress);
}

/** One process for jobs that follow one another closely. They are cancelled if this process ends. */
export class Worker {
  private channel?: Channel;
  private isClosed = false;
  private lastId = 0;

  constructor(private readonly root: string) {}

  start<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    onProgress?: OnProgress,
  ): Job<JobOutput<Name>> {
    if (!this.channel?.isOpen()) this.channel = openChannel(this.root);
    const { send, waiting } = this.channel;
    const id = ++this.lastId;
    const done = new Promise<JobOutput<Name>>((resolve, reject) => {
      send({ type: "start", id, name, input });
      waiting.set(id, { resolve, reject, onProgress });
    });
    if (this.isClosed) this.close();
    return {
      done,
      cancel: () => send({ type: "cancel", id }),
      answer: (answer) => send({ type: "answer", id, answer }),
    };
  }

  /** The process ends once its jobs are done. A later job gets a process of its own. */
  close(): void {
    this.channel?.send({ type: "close" });
    this.channel = undefined;
    this.isClosed = true;
  }
}

type Channel = ReturnType<typeof openChannel>;

function openChannel(root: string) {
  const child = forkProgram("worker.js", root);
  const waiting = new Map<number, Waiting>();
  let stderr = "";
  const failAll = (error: Error) => waiting.forEach(({ reject }) => reject(error));

  child.stderr?.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-2000)));
  child.on("message", (message: FromWorker) => {
    const job = waiting.get(message.id);
    if (message.type !== "progress") waiting.delete(message.id);
    if (message.type === "progress") job?.onProgress?.(message.text);
    else if (message.type === "done") job?.resolve(message.output as never);
    else job?.reject(errorOf(message));
  });
  child.on("error", failAll);
  child.on("close", (code, signal) => {
    const how = signal ?? `exit code ${code ?? 0}`;
    failAll(new Error(`Forkpoint's worker ended early (${how}). ${stderr}`));
  });
  return {
    waiting,
    isOpen: () => child.connected,
    send: (message: ToWorker) => {
      if (child.connected) child.send(message);
    },
  };
}

function errorOf({ name, message, isInputError }: Extract<FromWorker, { type: "failed" }>): Error {
  const error = isInputError ? new InputError(message) : new Error(message);
  error.name = name;
  return error;
}
