// Makes one turn of a session ready to be a Reference, and names all that a fresh run will lack.
import { stat } from "node:fs/promises";
import { ifPresent, InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import type { TraceEvent } from "../trace/events";
import { placeOf } from "../trace/roots";
import type { PastRun } from "./adapter";
import { titleOf } from "./listing";
import { startReading, type Reading, type Source } from "./reading";
import { checkedBatches } from "./session-file";
import { startOf } from "./start";
import type { Mark, Turn } from "./transcript";
import { worktreeHolding, worktreesOf } from "./worktrees";

/** The Builder resolves again at each keystroke, so the last session's survey is kept. */
export function pastRuns(repository: Repository) {
  let last: { key: string; reading: Reading } | undefined;

  return async function pastRunOf(source: Source, number = 1): Promise<PastRun> {
    const worktrees = await worktreesOf(repository);
    const key = [source.name, await versionOf(source), ...worktrees.roots].join("\0");
    if (last?.key !== key) last = { key, reading: await survey(source, worktrees.roots) };
    const { transcript, format, skippedLines } = last.reading;
    const { turns } = transcript;
    const turn = turns[number - 1];
    if (!turn) {
      throw new InputError(
        `The session has no turn ${number}. Choose one from 1 to ${turns.length}.`,
      );
    }
    const worktree = turn.cwd && worktreeHolding(turn.cwd, worktrees);
    const at = turn.at ?? transcript.opening.at;
    const { start, gap } = await startOf(repository, { ...turn, at, worktree });
    const { request, marks, model } = turn;
    return {
      label: [format?.label, request && titleOf(request)].filter(Boolean).join(" · "),
      turns: turns.flatMap((each) => each.request ?? []),
      turn: number,
      requestVerified:
        request !== undefined && number === 1 && !ADDS_TO_REQUEST.some((mark) => marks.has(mark)),
      start,
      identity: model ? { model } : {},
      gaps: [
        gap,
        ...folderGaps(turn, worktree),
        ...turnGaps(turn, number),
        ...skippedGaps(skippedLines),
      ],
      events: () => eventsOfTurn(source, worktrees.roots, number),
    };
  };
}

async function versionOf({ files }: Source): Promise<string> {
  const stats = await Promise.all(files.map((path) => ifPresent(stat(path))));
  return stats.map((found) => `${found?.mtimeMs ?? 0}/${found?.size ?? 0}`).join();
}

/** Reads a whole session for its turns, and drops the events as they come. */
export async function survey(source: Source, worktrees: readonly string[]): Promise<Reading> {
  const reading = startReading(source, "whole", worktrees);
  const batches = checkedBatches(source, reading);
  while (!(await batches.next()).done);
  return reading;
}

/** A result that arrives after the next request still belongs to its call's turn. */
async function* eventsOfTurn(source: Source, worktrees: readonly string[], number: number) {
  const open = new Set<string>();
  let requests = 0;
  const belongs = (event: TraceEvent) => {
    if (event.type === "user-message") requests++;
    if (event.type === "tool-call-result") return open.delete(event.toolCallId);
    if (event.type === "tool-call-updated") return open.has(event.toolCallId);
    const isInTurn = Math.max(requests, 1) === number;
    if (isInTurn && event.type === "tool-call-started") open.add(event.toolCallId);
    return isInTurn;
  };
  for await (const events of startReading(source, "whole", worktrees).batches) {
    yield* events.filter(belongs);
    if (requests > number && open.size === 0) return;
  }
}

const ADDS_TO_REQUEST: Mark[] = ["attachments", "command"];

const MARK_GAPS: Record<Mark, string> = {
  attachments:
    "The request came with files, images or editor context that fresh runs will not get.",
  command:
    "The request is a command that the agent's program expanded; fresh runs get it as typed.",
  compacted: "The conversation was compacted during this turn.",
  rewound:
    "The session was rewound after part or all of this turn; its trace keeps what was undone.",
  subagents: "The agent started subagents, whose own calls are not in its trace.",
};

function folderGaps({ cwd }: Turn, root?: string): string[] {
  if (!cwd) return [];
  if (!root) return ["The session ran in a folder that is not a working tree of this repository."];
  const { path } = placeOf(cwd, { root });
  return path === "." ? [] : [`The agent started in ${path}; fresh runs start at the root.`];
}

function turnGaps({ request, marks }: Turn, number: number): string[] {
  const earlier = number === 2 ? "1 earlier turn" : `${number - 1} earlier turns`;
  return [
    ...(request === undefined ? ["The session does not record its request."] : []),
    ...(number > 1
      ? [`The agent had ${earlier} as context, and any changes made there; fresh runs will not.`]
      : []),
    ...[...marks].map((mark) => MARK_GAPS[mark]),
  ];
}

export function skippedGaps(count: number): string[] {
  const lines = count === 1 ? "1 line of the session was" : `${count} lines of the session were`;
  return count > 0 ? [`${lines} skipped as damaged or of an unknown type.`] : [];
}
