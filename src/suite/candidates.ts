// Which commits could be tasks, judged from their changes alone.
import { posix } from "node:path";
import type { Grading } from "../evidence/grade";
import { calledScripts, withScriptsOf } from "../grading/package-scripts";
import { matcherOf, protectedGlobsOf } from "../grading/protect";
import { isInstructionFile } from "../harness/instructions";
import { decodeText } from "../platform/documents";
import type { Repository } from "../platform/git/repository";
import { gitFields } from "../platform/git/run";
import { changesBetween, readFileAt } from "../platform/git/trees";
import type { Task } from "./file";

export interface Commit {
  id: string;
  parents: string[];
  message: string;
}

export type Candidate = Required<Pick<Task, "at" | "commit" | "hiddenTests">> &
  Pick<Task, "leaveOut">;

const PROSE = /\.(md|markdown|rst|adoc)$/i;
/** Such a line names people or other commits, and is no part of a request. */
const TRAILER = /^([\w-]+-(by|id|on|to|url):|\(cherry picked from commit ).*\n?/gim;

/** Newest first. A merge is skipped, since the commits that it brings in are listed. */
export async function recentCommits(
  repository: Repository,
  from: string,
  count: number,
): Promise<Commit[]> {
  const format = ["-z", "--format=%H %P%n%B", "--encoding=UTF-8", "--no-show-signature"];
  const range = ["--no-merges", `--max-count=${count}`, from, "--"];
  return (await gitFields(repository, ["log", ...format, ...range])).map((entry) => {
    const [head = "", ...lines] = entry.split(/\r?\n/);
    const [id = "", ...parents] = head.trim().split(" ");
    return { id, parents, message: lines.join("\n").trim() };
  });
}

/** The task that a commit would give, or why it gives none. */
export async function candidateOf(
  repository: Repository,
  { id: commit, parents: [at], message }: Commit,
  { checks, protect, unprotect = [] }: Grading,
): Promise<Candidate | { reason: string }> {
  if (!at) return { reason: "It has no parent in this clone." };
  if (!requestOf(message)) return { reason: "It has no message to draft a request from." };
  // Grading puts back whatever is protected, so the commit's version of all of it must be hidden.
  const [isProtected, isUnprotected] = [
    matcherOf(protectedGlobsOf({ commands: checks.map(({ command }) => command), protect })),
    matcherOf(unprotect),
  ];
  const isTest = (path: string) => isProtected(path) && !isUnprotected(path);
  const changes = await changesBetween(repository, at, commit);
  const written = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
  const removed = changes.flatMap(({ status, path, from }) =>
    status === "deleted" ? path : (from ?? []),
  );

  const hiddenTests = written.filter(isTest);
  if (hiddenTests.length === 0) return { reason: "It adds or changes no tests." };
  const isCode = (path: string) => !isTest(path) && !PROSE.test(path) && !isInstructionFile(path);
  if (![...written, ...removed].some(isCode)) return { reason: "It changes no code." };
  const commands = checks.map(({ command }) => command);
  for (const path of written.filter((each) => posix.basename(each) === "package.json")) {
    if (!isUnprotected(path) && (await changesScripts(repository, [at, commit], path, commands))) {
      return { reason: `It changes a script of ${path} that the checks call, which no trial may.` };
    }
  }
  const leaveOut = removed.filter(isTest);
  return { at, commit, hiddenTests, leaveOut: leaveOut.length > 0 ? leaveOut : undefined };
}

export function requestOf(message: string): string {
  return message.replace(TRAILER, "").trim();
}

async function changesScripts(
  repository: Repository,
  commits: string[],
  path: string,
  commands: string[],
) {
  const files = await Promise.all(commits.map((commit) => readFileAt(repository, commit, path)));
  const [before = "", after = ""] = files.map((file) => file && decodeText(file.content));
  return withScriptsOf(before, after, calledScripts(commands, [before])) !== undefined;
}
