// The messages between the Workbench and its host. The page names things by id, and the host looks
// each one up in the evidence: a `file` is one of a trial's changes, never a path to read.
import { Type, type Static } from "@sinclair/typebox";
import type { Attempt, Comparison } from "../evidence/comparison";
import type { FrozenResult } from "../evidence/frozen-result";
import { oneOf, tagged, Text } from "../evidence/shapes";
import type { TraceEvent } from "../trace/events";

/** An attempt's run id, a Reference's lane id, or a session's id. */
const traceId = Text;
const runId = Text;
const callId = Type.String();

export const TraceRequest = Type.Union([
  /** Answered by one `trace` message, once there is something to say. The page sets the pace. */
  tagged("read-trace", { traceId }),
  tagged("read-call", { traceId, callId }),
  tagged("open-call", { traceId, callId, part: oneOf("input", "output", "edits") }),
]);
export type TraceRequest = Static<typeof TraceRequest>;

/** The commands that a page may invoke, each on its own comparison. */
export const PageCommand = oneOf(
  "resume",
  "cancel",
  "runMoreTrials",
  "runAgain",
  "regrade",
  "markTrial",
  "applyResult",
  "createBranch",
);
export type PageCommand = Static<typeof PageCommand>;

export const ComparisonRequest = Type.Union([
  tagged("command", { command: PageCommand, runId: Type.Optional(runId) }),
  tagged("answer", { runId, requestId: Text, optionId: Type.String(), everywhere: Type.Boolean() }),
  tagged("open-changes", { runId, file: Type.Optional(Text) }),
  tagged("compare-trials", { left: runId, right: runId, file: Type.Optional(Text) }),
  /** Without a run id, the check that ran on the untouched checkpoint. */
  tagged("open-log", { runId: Type.Optional(runId), contractHash: Text, checkId: Text }),
  tagged("open-setup-log", { runId }),
  /** The Baseline and the Candidate, so that diffs name the runs as the page does. */
  tagged("roles", { laneIds: Type.Array(Text) }),
]);
export type ComparisonRequest = Static<typeof ComparisonRequest>;

export const FromWorkbench = Type.Union([TraceRequest, ComparisonRequest]);
export type FromWorkbench = Static<typeof FromWorkbench>;

export type ToWorkbench =
  /** What to save, so that the host can find the tab's subject after a window reload. */
  | { type: "identity"; tabId: string }
  | { type: "comparison"; head: Omit<Comparison, "attempts">; changed: Attempt[] }
  /** Whether this window runs the comparison, and so can cancel it and answer its agents. */
  | { type: "ownership"; runsHere: boolean }
  | { type: "focus"; focus: TrialFocus }
  | { type: "sessions"; sessions: [SessionSummary, SessionSummary] }
  | { type: "results"; result: FrozenResult }
  | { type: "failure"; message: string }
  | TraceBatch
  | { type: "call"; traceId: string; callId: string; body: CallBody };

export interface TrialFocus {
  laneId: string;
  trial?: number;
}

export interface SessionSummary {
  traceId: string;
  name: string;
  /** Its format and its file's name. */
  label: string;
  skippedLines: number;
}

export interface TraceBatch {
  type: "trace";
  traceId: string;
  /** Without bodies. */
  events: TraceEvent[];
  /** `loading`: more is on disk. `live`: the agent may still add to it. */
  progress: "loading" | "live" | "complete";
  /** Lines of this batch that are no events. */
  skippedLines: number;
}

export interface CallBody {
  input?: Preview;
  output?: Preview;
  /** The call recorded its own edit, which a diff can show. */
  hasEdits: boolean;
}

export interface Preview {
  text: string;
  /** The whole text is longer. */
  cut: boolean;
}
