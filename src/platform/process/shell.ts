// Runs a setup or check command.
import { finished } from "node:stream/promises";
import { boundedOutput, type Redact } from "./output";
import { startProcess, withoutHostVariables } from "./spawn";
import { within } from "./within";

export interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  redact: Redact;
}

export interface ShellResult {
  /** Absent when the command timed out or a signal ended it. */
  exitCode?: number;
  /** Both streams, bounded and redacted. */
  output: string;
  timedOut: boolean;
  durationMs: number;
}

/** A process that escaped the tree may hold the pipes open for ever. */
const DRAIN_MS = 1000;

/** Rejects on abort. Either way, nothing that the command started is left running. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellResult> {
  const { cwd, env, timeoutMs, signal, redact } = options;
  signal?.throwIfAborted();
  const began = performance.now();
  const child = await startProcess([command], { cwd, env: withoutHostVariables(env), shell: true });
  child.stdin.end();
  const output = boundedOutput(redact);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding("utf8").on("data", output.add);

  const exit = await within(child.exited, timeoutMs, signal);
  const durationMs = Math.round(performance.now() - began);
  await child.end();
  await within(Promise.allSettled(streams.map((stream) => finished(stream))), DRAIN_MS);
  for (const stream of streams) stream.destroy();
  signal?.throwIfAborted();
  return { exitCode: exit?.code, output: output.text(), timedOut: !exit, durationMs };
}
