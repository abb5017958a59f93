import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../src/evidence/limits";
import { identityOf } from "../../src/platform/process/identity";
import { runShell } from "../../src/platform/process/shell";
import { startProcess } from "../../src/platform/process/spawn";
import { endTree } from "../../src/platform/process/tree";
import { folderWith } from "../support/repository";

const NODE = `"${process.execPath}"`;
const PATIENTLY = { timeout: 30_000, interval: 20 };

const shell = (command: string, given = {}) =>
  runShell(command, {
    cwd: folderWith(),
    env: process.env,
    timeoutMs: 100_000,
    redact: (text) => text,
    ...given,
  });

/** A command whose descendant would stay alive, and a way to learn that descendant's id. */
function lingerer(...how: string[]) {
  const folder = folderWith();
  const script = join(import.meta.dirname, "lingerer.mjs");
  const pid = () => vi.waitUntil(() => Number(readdirSync(folder)[0]), PATIENTLY);
  return { command: `${NODE} "${script}" "${folder}" ${how.join(" ")}`, pid };
}

function stranger() {
  const child = spawn(process.execPath, ["--eval", "setTimeout(() => {}, 100000)"], {
    detached: true,
  });
  onTestFinished(() => void child.kill());
  return child;
}

describe("a shell command", () => {
  test("gives its exit code and both streams, redacted, and reads no input", async () => {
    const script =
      "fs.readFileSync(0); console.log('a \\x1b[31mk\\x1b[0mey'); console.error('b'); process.exit(3)";
    const redact = (text: string) => text.replace("key", "***");
    const { exitCode, output, timedOut } = await shell(`${NODE} -e "${script}"`, { redact });
    expect([exitCode, output.split("\n").sort(), timedOut]).toEqual([3, ["", "a ***", "b"], false]);
  });

  test("keeps the start and the end of a flood", async () => {
    const { output } = await shell(`${NODE} -p "'start' + '.'.repeat(2e7) + 'end'"`);
    expect(output).toMatch(/^start\.+\n\[\d+ characters left out\]\n\.+end\n$/);
    expect(output.length).toBeLessThan(LIMITS.outputBytes + 100);
  });

  test("does not inherit the switch that makes Electron act as Node", async () => {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
    const { output } = await shell(`${NODE} -p process.env.ELECTRON_RUN_AS_NODE`, { env });
    expect(output).toBe("undefined\n");
  });

  test("that runs out of time has no exit code", async () => {
    const result = await shell(lingerer().command, { timeoutMs: 50 });
    expect(result).toMatchObject({ timedOut: true, exitCode: undefined });
  });
});

test("a program that does not exist is an error", async () => {
  const starting = startProcess(["no-such-program"], { cwd: folderWith(), env: process.env });
  await expect(starting).rejects.toMatchObject({ code: "ENOENT" });
});

describe.skipIf(process.platform === "win32")("nothing is left running", () => {
  test.each(["child", "own-session", "own-session-no-environment", "stubborn"])(
    "after a cancel: %s",
    async (way) => {
      const controller = new AbortController();
      const { command, pid } = lingerer(way);
      const running = shell(command, { signal: controller.signal });
      const started = await pid();
      controller.abort();
      await expect(running).rejects.toMatchObject({ name: "AbortError" });
      expect(await identityOf(started)).toBeUndefined();
    },
  );

  test.each(["child", "own-session", "no-environment"])(
    "after its parent has exited: %s",
    async (way) => {
      const { command, pid } = lingerer(way, "exit");
      expect((await shell(command)).exitCode).toBe(0);
      expect(await identityOf(await pid())).toBeUndefined();
    },
  );

  test("after the host and its whole group are killed", async () => {
    const folder = folderWith();
    const entryPoints = {
      host: "test/process/host.ts",
      watchdog: "src/platform/process/watchdog.ts",
    };
    await build({ entryPoints, bundle: true, platform: "node", outdir: folder });
    const strays = [lingerer("own-session", "exit"), lingerer("stubborn")];
    const host = spawn(
      process.execPath,
      [join(folder, "host.js"), strays.map(({ command }) => command).join("; ")],
      { detached: true },
    );
    const pids = await Promise.all(strays.map(({ pid }) => pid()));

    process.kill(-host.pid, "SIGKILL");
    await expect
      .poll(() => Promise.all(pids.map(identityOf)), PATIENTLY)
      .toEqual([undefined, undefined]);
  });
});

describe("only what a tree started is signalled", () => {
  test("not another tree, nor a process that began meanwhile", async () => {
    const [first, second] = [lingerer("own-session"), lingerer("own-session")];
    const options = { cwd: folderWith(), env: process.env, shell: true };
    const trees = await Promise.all(
      [first, second].map(({ command }) => startProcess([command], options)),
    );
    onTestFinished(trees[1].end);
    const pids = [await first.pid(), await second.pid(), stranger().pid];
    await trees[0].end();
    expect((await Promise.all(pids.map(identityOf))).map(Boolean)).toEqual([false, true, true]);
  });

  test("not a process that took over the id of its first one", async () => {
    const { pid } = stranger();
    await endTree({ marker: "FORKPOINT_TREE_0", spawnedAt: 0, pid, exited: true });
    expect(await identityOf(pid)).toBeDefined();
  });
});

test("a process keeps its identity while it lives, and has none afterwards", async () => {
  const child = stranger();
  const identity = await identityOf(child.pid);
  expect([typeof identity, await identityOf(child.pid)]).toEqual(["string", identity]);
  child.kill();
  await once(child, "exit");
  expect(await identityOf(child.pid)).toBeUndefined();
});
