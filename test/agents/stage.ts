// A real agent with a home of its own, an emptied environment and the scripted model to talk to.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { inject, onTestFinished } from "vitest";
import { launchOf } from "../../src/agent/presets";
import type { SessionRequest } from "../../src/agent/session";
import { sessionWith } from "../agent/session";
import { CLI } from "../support/cli";
import { folderWith, repositoryWith } from "../support/repository";
import type { Startable } from "./agents";
import type { Model, ToolCall } from "./model/exchange";
import { modelServer } from "./model/server";
import { serve } from "./network";

export const KEY = "scripted-0a1b2c3d4e5f";
export const BUG = "exports.sum = (a, b) => a - b;";
export const FIX = "exports.sum = (a, b) => a + b;";
export const CHECK = "node check.js";

export function buggyRepository(files = {}) {
  const check = 'process.exitCode = require("./sum").sum(2, 3) === 5 ? 0 : 1;\n';
  return repositoryWith({ "sum.js": `${BUG}\n`, "check.js": check, ...files });
}

/** A model that makes these calls in order, or fails with a status, and then says that it is done. */
export function following(...steps: (ToolCall | number)[]): Model {
  return ({ results }) => {
    const step = steps[results];
    if (step === undefined) return { text: "Done." };
    return typeof step === "number" ? step : { text: `Step ${results + 1}.`, call: step };
  };
}

export async function stage(agent: Startable, model: Model, { signedIn = true } = {}) {
  const { server, requests } = modelServer(model);
  const { url, enter } = await serve(server);
  const configured = agent.configure(url);
  const env = {
    ...configured.env,
    ...(signedIn && agent.keyVariable && { [agent.keyVariable]: KEY }),
    PATH: inject("agentsPath"),
    HOME: folderWith(configured.files),
    TMPDIR: folderWith(),
    NO_BROWSER: "1",
  };

  /** Starts the built command line on this agent. */
  const start = (cwd: string, args: string[]) => {
    const [program, ...rest] = [...enter, process.execPath, CLI, ...args, "--agent", agent.id];
    const child = spawn(program, rest, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(() => void child.kill());
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return {
      child,
      finished: ended.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code })),
    };
  };

  return {
    requests,
    start,
    /** One trial of each variant. */
    compare(root: string, ...variants: string[]) {
      const { child, finished } = start(root, [
        ...["compare", "--prompt", "Make sum add.", "--check", CHECK, "--permissions", "all"],
        ...variants.flatMap((variant) => ["--variant", variant]),
        ...["--trials", "1", "--jobs", "2", "--json"],
      ]);
      const result = async () => {
        const { stdout, stderr } = await finished;
        if (!stdout) throw new Error(stderr);
        return JSON.parse(stdout);
      };
      return { child, finished, result };
    },
    /** The command line asks only at a terminal, so policies are tried on a session of their own. */
    session(root: string, request: Partial<SessionRequest>) {
      const launch = { argv: [...enter, ...launchOf(agent.id).argv] };
      return sessionWith(launch, { root, env, model: agent.models?.[0][0], ...request });
    },
  };
}

export function trajectoryOf(root: string, trial: { artifactDirectory: string }) {
  const path = join(root, ".git/forkpoint", trial.artifactDirectory, "trajectory.jsonl");
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
