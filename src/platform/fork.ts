import { fork, type ChildProcess } from "node:child_process";
import { distFile } from "./installation";

/**
 * Starts one of Forkpoint's own programs with a message channel. It is detached, so that it can
 * save its work and stop in good order after this process has gone.
 */
export function forkProgram(name: string, cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  const stdio = ["ignore", "ignore", "pipe", "ipc"] as const;
  return fork(distFile(name), { cwd, env, execArgv: [], detached: true, stdio: [...stdio] });
}
