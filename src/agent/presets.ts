// The agents that can be chosen by name, and how a choice becomes a command.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "shell-quote";
import { InputError } from "../platform/errors";
import { findCommand, locateCommand } from "../platform/process/path";
import type { AgentLaunch } from "./session";

export interface Preset {
  id: string;
  title: string;
  argv: string[];
  /** A shell command. */
  install: string;
  /** What it calls itself in ACP. */
  reportedName: string;
}

export const PRESETS: Preset[] = [
  {
    id: "claude",
    title: "Claude Code",
    argv: ["claude-agent-acp"],
    install: "npm install -g @agentclientprotocol/claude-agent-acp",
    reportedName: "@agentclientprotocol/claude-agent-acp",
  },
  {
    id: "codex",
    title: "Codex",
    argv: ["codex-acp"],
    install: "npm install -g @agentclientprotocol/codex-acp",
    reportedName: "@agentclientprotocol/codex-acp",
  },
  {
    id: "gemini",
    title: "Gemini CLI",
    argv: ["gemini", "--acp"],
    install: "npm install -g @google/gemini-cli",
    reportedName: "gemini-cli",
  },
  {
    id: "opencode",
    title: "opencode",
    argv: ["opencode", "acp"],
    install: "npm install -g opencode-ai",
    reportedName: "OpenCode",
  },
  {
    id: "copilot",
    title: "Copilot CLI",
    argv: ["copilot", "--acp"],
    install: "npm install -g @github/copilot",
    reportedName: "Copilot",
  },
  {
    id: "qoder",
    title: "Qoder",
    argv: ["qodercli", "--acp"],
    install: "npm install -g @qoder-ai/qodercli",
    reportedName: "qoder-cli",
  },
];

/** From a preset's id, a command line or an argv. */
export function launchOf(nameOrArgv: string | string[]): AgentLaunch {
  const argv = typeof nameOrArgv === "string" ? argvOf(nameOrArgv.trim()) : nameOrArgv;
  if (!argv[0]) throw new InputError(`No agent is chosen. ${namePresets()}`);
  return { argv: argv.map(anchored) };
}

export async function installedPresets(env = process.env): Promise<Preset[]> {
  const searches = PRESETS.map(({ argv: [command = ""] }) => findCommand(command, env));
  const found = await Promise.allSettled(searches);
  return PRESETS.filter((_, index) => found[index]?.status === "fulfilled");
}

export function presetOf({ argv }: AgentLaunch): Preset | undefined {
  return PRESETS.find((preset) => preset.argv[0] === argv[0]);
}

/** The launch with its program's full path and its whole environment. */
export async function locateAgent(launch: AgentLaunch, inherited: NodeJS.ProcessEnv) {
  const [command = "", ...args] = launch.argv;
  try {
    const { file, env } = await locateCommand(command, { ...inherited, ...launch.env });
    return { argv: [file, ...args], env };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const preset = presetOf(launch);
    const fix = preset ? `Install ${preset.title} with: ${preset.install}` : namePresets();
    throw new InputError(`The agent cannot be started. ${error.message} ${fix}`);
  }
}

function argvOf(line: string): string[] {
  const preset = PRESETS.find(({ id }) => id === line.toLowerCase());
  if (preset) return preset.argv;
  if (isFile(line)) return [line];
  const escape = process.platform === "win32" ? "^" : "\\";
  return parse(line, process.env, { escape }).map((word) => {
    if (typeof word === "string") return word;
    throw new InputError(`The agent "${line}" needs a shell. Give a program and its arguments.`);
  });
}

/** An agent starts in its trial, where `node agent.js` would no longer find the user's file. */
function anchored(argument: string): string {
  return /[./\\]/.test(argument) && isFile(argument) ? resolve(argument) : argument;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function namePresets(): string {
  return `Choose ${PRESETS.map(({ id }) => id).join(", ")}, or give the command of an ACP agent.`;
}
