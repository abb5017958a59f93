// Starts programs that may outlive this process. All others start through process/spawn.ts.
import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import spawn from "cross-spawn";
import { distFile } from "./installation";

/**
 * Starts one of Forkpoint's own programs with a message channel. It is detached, so that it can
 * save its work and stop in good order after this process has gone.
 */
export function forkProgram(name: string, cwd: string): ChildProcess {
  const stdio = ["ignore", "ignore", "pipe", "ipc"] as const;
  return fork(distFile(name), {
    cwd,
    execArgv: [],
    detached: true,
    stdio: [...stdio],
    serialization: "advanced",
  });
}

/** Starts a program of the user's, such as their editor, and leaves it be. */
export async function launchDetached([command = "", ...args]: string[]): Promise<void> {
  const child = spawn(command, args, { detached: true, stdio: "ignore" });
  await once(child, "spawn");
  child.unref();
}
