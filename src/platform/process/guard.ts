// The host's side of the watchdog: keeps it told of the trees that are running.
import { spawn } from "node:child_process";
import { parse } from "node:path";
import type { Writable } from "node:stream";
import { distFile } from "../installation";
import type { Tree } from "./tree";

const running = new Set<Tree>();
let watchdog: Writable | undefined;

/** Call it again when more is known of the tree. */
export function guard(tree: Tree): void {
  running.add(tree);
  watchdog ??= startWatchdog();
  tellWatchdog();
}

export function release(tree: Tree): void {
  running.delete(tree);
  tellWatchdog();
}

/** Each line holds every tree, so a watchdog that replaces a dead one misses none. */
function tellWatchdog(): void {
  watchdog?.write(`${JSON.stringify([...running])}\n`);
}

function startWatchdog(): Writable {
  const child = spawn(process.execPath, [distFile("watchdog.js")], {
    // It must hold no folder that someone may want to remove.
    cwd: parse(process.execPath).root,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: undefined },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  const forget = () => {
    if (watchdog === child.stdin) watchdog = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  return child.stdin.on("error", forget);
}
