// Opens a real VS Code window under Playwright: code-server in Chromium, or the desktop build.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { _electron, chromium, type Page } from "playwright-core";
import { quote } from "shell-quote";
import which from "which";
import type { Rig } from "./package";
import { commandLineOf, type Profile } from "./profile";

export const VIEWPORT = { width: 1440, height: 900 };

const SERVER_FLAGS = [
  ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--ignore-last-opened"],
  ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
  "--disable-getting-started-override",
];

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** Chromium tries the network whatever its flags say, so both programs get one with loopback only. */
const NAMESPACE = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "-"];

/** `folder` may also be a .code-workspace file. */
export async function openWindow({ editor }: Rig, profile: Profile, folder?: string) {
  if ("desktop" in editor) {
    const args = [
      ...profile.args,
      "--no-sandbox",
      "--skip-release-notes",
      folder ?? "--new-window",
    ];
    const app = await _electron.launch({ executablePath: editor.desktop, args, env: profile.env });
    const page = await app.firstWindow();
    await page.setViewportSize(VIEWPORT);
    return { page, close: () => app.close() };
  }
  const { page, origin, close } = await startServer(editor, profile);
  const kind = folder?.endsWith(".code-workspace") ? "workspace" : "folder";
  await page.goto(
    `${origin}/?${new URLSearchParams(folder ? { [kind]: folder } : { ew: "true" })}`,
  );
  return { page, close };
}

/** A running code-server, and a blank page in a browser that can reach it. */
export async function startServer(editor: Rig["editor"], profile: Profile) {
  const sealed = spawnSync(NAMESPACE[0], [...NAMESPACE.slice(1), "true"]).status === 0;
  const command = [...commandLineOf(editor), ...profile.args, ...SERVER_FLAGS];
  const [program, ...args] = sealed ? [...NAMESPACE, ...command] : command;
  const server = spawn(program, args, {
    env: profile.env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  const stop = () => process.kill(-server.pid, "SIGKILL");
  process.once("exit", stop);

  const origin = await originOf(server.stdout);
  const browser = await chromium.launch({
    executablePath: browserFor(profile, sealed ? server.pid : undefined),
    args: BROWSER_FLAGS,
    env: profile.env,
  });
  const page: Page = await browser.newPage({ viewport: VIEWPORT });
  const close = async () => {
    await browser.close();
    process.off("exit", stop);
    stop();
    await exited;
  };
  return { page, origin, close };
}

async function originOf(output: NodeJS.ReadableStream) {
  for await (const line of createInterface(output)) {
    const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (origin) {
      setImmediate(() => output.resume());
      return origin;
    }
  }
  throw new Error("code-server ended before it listened.");
}

/** Chromium, or a script that starts it in the network namespace of the process `pid`. */
function browserFor(profile: Profile, pid?: number) {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const browser = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!browser) throw new Error(`The editor tests need one of ${names.join(", ")} on PATH.`);
  if (!pid) return browser;
  const script = join(profile.root, "browser.sh");
  const enter = ["nsenter", `--target=${pid}`, "--user", "--net", "--preserve-credentials"];
  writeFileSync(script, `#!/bin/sh\nexec ${quote([...enter, browser])} "$@"\n`, { mode: 0o755 });
  return script;
}
