// Installs the pinned agents once, in the user's cache and apart from the package's dependencies.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import zlib from "node:zlib";
import type { TestProject } from "vitest/node";
import which from "which";

declare module "vitest" {
  interface ProvidedContext {
    /** A PATH with the agents, and with what they need to run. */
    agentsPath: string;
  }
}

const PINNED = {
  "@agentclientprotocol/claude-agent-acp": "0.117.1",
  "@agentclientprotocol/codex-acp": "2.14.1",
  "@openai/codex": "0.177.4",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
  "@github/copilot": "1.0.102",
  "@qoder-ai/qodercli": "1.1.112",
};

const CACHE = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
  "forkpoint-test-agents",
);

export function setup(project: TestProject) {
  const missing = [
    // The adapters need Node 22.15, which brought Zstandard.
    ...("createZstdDecompress" in zlib ? [] : ["nodejs=22"]),
    // opencode searches with it, and would try to download it.
    ...(which.sync("rg", { nothrow: true }) ? [] : ["ripgrep"]),
  ];
  const tools = missing.map((name) => join(once(name, installFromConda), "env/bin"));
  const agents = once(JSON.stringify(PINNED), installFromNpm);
  const folders = [join(agents, "node_modules/.bin"), ...tools, dirname(process.execPath)];
  const system = ["git", "rg"].flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  const path = [...folders, ...system.map(dirname), "/usr/bin", "/bin"];
  project.provide("agentsPath", path.join(delimiter));
}

/** The folder that holds `what`. An install that was cut short is done again. */
function once(what: string, install: (folder: string, what: string) => void) {
  const folder = join(CACHE, createHash("sha256").update(what).digest("hex").slice(0, 12));
  const receipt = join(folder, "installed");
  if (!existsSync(receipt)) {
    mkdirSync(folder, { recursive: true });
    install(folder, what);
    writeFileSync(receipt, what);
  }
  return folder;
}

function installFromNpm(cwd: string) {
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, dependencies: PINNED }));
  const npm = (...args: string[]) => execFileSync("npm", args, { cwd, stdio: "inherit" });
  npm("install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error");
  // The one script that is needed: it links the binary for this system.
  const opencode = join(cwd, "node_modules/opencode-ai");
  execFileSync(process.execPath, ["postinstall.mjs"], { cwd: opencode, stdio: "inherit" });
}

function installFromConda(folder: string, name: string) {
  const args = ["create", "--yes", "--quiet", "--prefix", join(folder, "env")];
  const { status } = spawnSync("micromamba", [...args, "--channel", "conda-forge", name], {
    stdio: "inherit",
  });
  if (status !== 0) throw new Error(`These tests need ${name}. Install it, or micromamba.`);
}
