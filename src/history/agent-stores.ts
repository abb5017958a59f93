// Where each agent keeps its sessions.
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { sha256 } from "../platform/digest";
import { decodeText } from "../platform/documents";
import { ifPresent } from "../platform/errors";
import { claude } from "./formats/claude";
import { codex } from "./formats/codex";
import type { Format } from "./formats/format";
import { gemini } from "./formats/gemini";
import { opencode } from "./formats/opencode";
import { pi } from "./formats/pi";
import { opencodeSessions } from "./opencode-store";
import type { Source } from "./reading";
import { fileSource } from "./session-file";

export interface AgentStore {
  format: Format;
  /** Sessions of any project. `folders` are this repository's, for a store that only hashes them. */
  sources(folders: () => Promise<string[]>): Promise<Source[]>;
}

export function agentStores(home: string, env: NodeJS.ProcessEnv): AgentStore[] {
  const folder = (variable: string, ...usual: string[]) => env[variable] || join(home, ...usual);
  const files = (format: Format, cwd: string, pattern: string): AgentStore => ({
    format,
    sources: async () =>
      (await glob(pattern, { cwd, absolute: true })).map((path) => fileSource(path)),
  });
  return [
    files(claude, folder("CLAUDE_CONFIG_DIR", ".claude"), "projects/*/*.jsonl"),
    files(codex, folder("CODEX_HOME", ".codex"), "{,archived_}sessions/**/rollout-*.{jsonl,json}"),
    {
      format: gemini,
      sources: (folders) => geminiSessions(join(folder("GEMINI_CLI_HOME"), ".gemini"), folders),
    },
    {
      format: opencode,
      sources: () => opencodeSessions(join(folder("XDG_DATA_HOME", ".local", "share"), "opencode")),
    },
    files(pi, folder("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions/**/*.jsonl"),
  ];
}

/** A project's folder holds its path in `.project_root`. Earlier, it was named by the path's hash. */
async function geminiSessions(cwd: string, folders: () => Promise<string[]>): Promise<Source[]> {
  const paths = await glob("tmp/*/chats/session-*.{jsonl,json}", { cwd, absolute: true });
  const projectOf = (path: string) => dirname(dirname(path));
  const roots = new Map<string, string | undefined>();
  let byHash: Map<string, string> | undefined;
  for (const project of new Set(paths.map(projectOf))) {
    const marker = await ifPresent(readFile(join(project, ".project_root")));
    if (!marker) byHash ??= new Map((await folders()).map((path) => [sha256(path), path]));
    roots.set(project, marker ? decodeText(marker).trim() : byHash?.get(basename(project)));
  }
  // Resuming a chat of the older format writes it again as lines.
  const all = new Set(paths);
  return paths
    .filter((path) => !all.has(`${path}l`))
    .map((path) => fileSource(path, roots.get(projectOf(path))));
}
