import type { ChildProcess } from "node:child_process";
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

interface Waiting {
  resolve: (output: never) => void;
  reject: (error: Error) => void;
  onProgress?: (text: string) => void;
}

/** Runs one job on the repository at `root`, in a process of its own. */
export function startJob<Name extends JobName>(
  root: string,
  name: Name,
  input: JobInput<Name>,
  onProgress?: (text: string) => void,
): Job<JobOutput<Name>> {
  const worker = new Worker(root);
  const job = worker.start(name, input, onProgress);
  return { ...job, done: job.done.finally(() => worker.close()) };
}

/** A process for jobs that follow one another closely. They are cancelled if this process ends. */
export class Worker {
  private child?: ChildProcess;
  private readonly waiting = new Map<number, Waiting>();
  private lastId = 0;
  private isClosed = false;

  constructor(private readonly root: string) {}

  start<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    onProgress?: Waiting["onProgress"],
  ): Job<JobOutput<Name>> {
    const id = ++this.lastId;
    const done = new Promise<JobOutput<Name>>((resolve, reject) => {
      if (this.isClosed) throw new DOMException("The worker is closed.", "AbortError");
      this.child ??= this.fork();
      this.send({ type: "start", id, name, input });
      this.waiting.set(id, { resolve, reject, onProgress });
    });
    return {
      done,
      cancel: () => this.send({ type: "cancel", id }),
      answer: (answer) => this.send({ type: "answer", id, answer }),
    };
  }

  /** Cancels the jobs that are still running. Each still tells how it ended. */
  close(): void {
    this.isClosed = true;
    this.send({ type: "close" });
  }

  private send(message: ToWorker): void {
    if (this.child?.connected) this.child.send(message);
  }

  private fork(): ChildProcess {
    const child = forkProgram("worker.js", this.root);
    let stderr = "";
    child.stderr?.on(
      "data",
      (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-2000)),
    );
    const fail = (error: Error) => {
      if (this.child !== child) return;
      this.child = undefined;
      for (const { reject } of this.waiting.values()) reject(error);
      this.waiting.clear();
    };
    return child
      .on("message", (message: FromWorker) => this.receive(message))
      .on("error", fail)
      .on("close", (code, signal) => {
        const how = signal ?? `exit code ${code ?? 0}`;
        fail(new Error(`Forkpoint's worker ended early (${how}). ${stderr}`));
      });
  }

  private receive(message: FromWorker): void {
    const job = this.waiting.get(message.id);
    if (message.type !== "progress") this.waiting.delete(message.id);
    if (message.type === "progress") job?.onProgress?.(message.text);
    else if (message.type === "done") job?.resolve(message.output as never);
    else job?.reject(errorOf(message));
  }
}

function errorOf({ name, message, isInputError }: Extract<FromWorker, { type: "failed" }>): Error {
  const error = isInputError ? new InputError(message) : new Error(message);
  error.name = name;
  return error;
}
