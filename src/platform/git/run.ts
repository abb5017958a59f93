// The one way in which Forkpoint runs git: no hooks, signing, prompts or network, and bytes exact.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { hasCode, InputError } from "../errors";
import { bytesOf, textOf } from "./text";

/** Where git runs. `env` can point it at another index, object folder or git directory. */
export interface GitPlace {
  root: string;
  env?: Record<string, string>;
  /** Settings, as `key=value`. */
  config?: string[];
}

interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Settings for this call, as `key=value`. */
  config?: string[];
  /** Exit codes besides 0 that are an answer and not a failure. */
  allow?: number[];
  /** Gets what git printed to stderr although it succeeded. */
  onWarnings?: (text: string) => void;
}

export class GitError extends Error {
  override name = "GitError";

  constructor(
    args: string[],
    readonly exitCode: number | null,
    readonly stderr: string,
  ) {
    super(`git ${args[0] ?? ""} failed: ${stderr.trim() || `exit code ${String(exitCode)}`}`);
  }
}

/** Git's output as text, without its last line end. */
export async function git(place: GitPlace, args: string[], options?: GitOptions): Promise<string> {
  return textOf(await gitBytes(place, args, options)).replace(/\n$/, "");
}

/** The fields of output that was asked for with `-z`. */
export async function gitFields(
  place: GitPlace,
  args: string[],
  options?: GitOptions,
): Promise<string[]> {
  return (await git(place, args, options)).split("\0").slice(0, -1);
}

/** `fields` as input for a command that takes `-z`. */
export function fieldsInput(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join("");
}

export async function gitBytes(
  place: GitPlace,
  args: string[],
  options: GitOptions = {},
): Promise<Buffer> {
  const { child, done } = start(place, args, options);
  const output = collect(child.stdout);
  child.stdin.end(bytesOf(options.input));
  await done;
  return Buffer.concat(output);
}

type Command = [place: GitPlace, args: string[], options?: GitOptions];

/** Streams the output of one git command into another. */
export async function gitPipe(first: Command, second: Command): Promise<void> {
  const source = start(...first);
  const sink = start(...second);
  sink.child.stdout.resume();
  source.child.stdout.pipe(sink.child.stdin);
  source.child.stdin.end(bytesOf(first[2]?.input));
  // Without a reader the source would wait for ever.
  await Promise.all([source.done, sink.done.finally(() => source.child.stdout.resume())]);
}

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "core.longpaths=true",
  "commit.gpgSign=false",
  "submodule.recurse=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

/** These say how git is installed and configured. The others would aim it at another repository. */
const HARMLESS = /^GIT_(CONFIG_(NOSYSTEM|SYSTEM|GLOBAL|COUNT|KEY_|VALUE_)|EXEC_PATH|CEILING_DIR)/i;

function start(place: GitPlace, args: string[], options: GitOptions = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_/i.test(name) || HARMLESS.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    LANGUAGE: "en",
    GIT_TERMINAL_PROMPT: "0",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_REPLACE_OBJECTS: "1",
    // A partial clone would otherwise fetch what it lacks.
    GIT_ALLOW_PROTOCOL: "none",
    ...place.env,
    ...options.env,
  };
  const settings = [...SETTINGS, ...(place.config ?? []), ...(options.config ?? [])].flatMap(
    (entry) => ["-c", entry],
  );
  const child = spawn("git", [...settings, ...args], {
    cwd: place.root,
    env,
    windowsHide: true,
  });
  return { child, done: completion(child, place, args, options) };
}

function completion(
  child: ChildProcessWithoutNullStreams,
  place: GitPlace,
  args: string[],
  { allow = [], onWarnings }: GitOptions,
): Promise<void> {
  const stderr = collect(child.stderr);
  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(hasCode(error, "ENOENT") ? notFound(place) : error));
    // Git may exit before it has read its input, and its exit code then tells why.
    child.stdin.on("error", () => child.stdin.destroy());
    child.on("close", (code) => {
      const printed = Buffer.concat(stderr).toString();
      if (code === 0 || (code !== null && allow.includes(code))) resolve(onWarnings?.(printed));
      else reject(new GitError(args, code, printed));
    });
  });
}

/** The system reports a missing program and a missing folder alike. */
function notFound({ root }: GitPlace): InputError {
  return new InputError(
    existsSync(root)
      ? "Git was not found on PATH. Install it from https://git-scm.com and try again."
      : `The folder ${root} does not exist. Check the path.`,
  );
}

function collect(stream: Readable): Buffer[] {
  const chunks: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => chunks.push(chunk));
  return chunks;
}
