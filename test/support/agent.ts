import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "./repository";

/** The first key names the step. */
export type Step =
  | { say: string }
  | { read: string; title?: string }
  | { write: string; text: string; title?: string }
  | { run: string; title?: string }
  /** Asks permission for a command, with the options always, once and no, and runs it if allowed. */
  | { ask: string }
  | { wait: number }
  /** Waits until this absolute path exists. */
  | { until: string }
  | { cost: number; tokens?: number }
  /** Usage without a cost. 100 of the tokens are output. */
  | { tokens: number }
  /** Writes a raw line to stdout. */
  | { print: string }
  | { error: string; code?: number }
  | { exit: number }
  | { stop: string }
  /** Branches on whether a file of the trial exists and holds `has`. */
  | { if: string; has?: string; then?: Step[]; else?: Step[] }
  /** Each prompt to this model takes the next list, in a cycle. */
  | { turns: Step[][] };

export interface Script {
  /** The first is the default. */
  models: Record<string, Step[]>;
  /** Other session options, with their values. */
  options?: Record<string, string[]>;
  name?: string;
  ignoresSettings?: boolean;
}

/** The launch of a real ACP process that follows `script`. `promptsOf` tells what it was asked. */
export function scriptedAgent(script: Script) {
  const folder = folderWith({ "script.json": JSON.stringify(script) });
  const program = join(import.meta.dirname, "scripted-agent.mjs");
  return { argv: [process.execPath, program, join(folder, "script.json")] };
}

/** Every prompt that the agent got, with its model, options, cwd, PORT and TMPDIR. */
export function promptsOf({ argv }: { argv: string[] }) {
  const path = join(argv[2], "../prompts.jsonl");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
