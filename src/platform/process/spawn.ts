// Starts a program so that it, and all that it starts, can be ended, even by a host that was killed.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import spawn from "cross-spawn";
import { guard, release } from "./guard";
import { endTree, type Tree } from "./tree";

export interface StartOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The one argument is a command line for the system's shell. */
  shell?: boolean;
}

export interface Exit {
  /** Absent when a signal ended the program. */
  code?: number;
  signal?: string;
}

export interface Started {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  exited: Promise<Exit>;
  /** Ends the whole tree. This also begins by itself when the program exits. */
  end: () => Promise<void>;
}

export async function startProcess(
  [command = "", ...args]: readonly string[],
  { cwd, env, shell }: StartOptions,
): Promise<Started> {
  // The random part is in the name, so that a tree inside another one carries both markers.
  const marker = `FORKPOINT_TREE_${randomBytes(12).toString("hex").toUpperCase()}`;
  const tree: Tree = { marker, spawnedAt: Date.now() };
  guard(tree);
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(command, args, {
      cwd,
      env: { ...env, PWD: cwd, [marker]: "1" },
      shell,
      // A session of its own. On Windows this would open a console instead.
      detached: process.platform !== "win32",
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    tree.pid = child.pid;
    guard(tree);
    await once(child, "spawn");
  } catch (error) {
    release(tree);
    throw error;
  }

  let ending: Promise<void> | undefined;
  const end = () => (ending ??= endTree(tree).then(() => release(tree)));
  const exited = new Promise<Exit>((resolve) => {
    child.once("exit", (code, signal) => {
      tree.exited = true;
      resolve({ code: code ?? undefined, signal: signal ?? undefined });
      // At once, before the id can pass to a stranger. A caller of `end` hears of a failure.
      void Promise.allSettled([end()]);
    });
  });
  // A program may exit without reading its input. Its exit says more than the broken pipe does.
  child.stdin.on("error", () => child.stdin.destroy());
  return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, end };
}

/** Inside VS Code the host is Electron told to act as Node, which a user's program must not inherit. */
export function withoutHostVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, ELECTRON_RUN_AS_NODE: undefined };
}
