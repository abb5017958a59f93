import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export const CLI = join(import.meta.dirname, "../../dist/cli.js");

/** Runs the built command line to its end. `json` is its stdout, parsed, under --json. */
export function forkpoint(cwd: string, ...args: string[]) {
  return startForkpoint(cwd, args).finished;
}

/** `wrapper` is a command that starts it. */
export function startForkpoint(cwd: string, args: string[], env = process.env, wrapper = []) {
  const [program, ...words] = [...wrapper, process.execPath, CLI, ...args];
  const child = spawn(program, words, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const finished = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
    ([stdout, stderr, [code]]) => {
      const json = args.includes("--json") && stdout ? JSON.parse(stdout) : undefined;
      return { code, stdout, stderr, json };
    },
  );
  return { child, finished };
}
