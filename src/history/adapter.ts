// A source of past runs. Listing and resolving only read.
import type { CheckpointPreview } from "../evidence/checkpoint";
import type { Identity } from "../evidence/definition";
import type { HistoryItem } from "../evidence/history";
import type { TraceEvent } from "../trace/events";

export interface HistoryAdapter {
  id: string;
  label: string;
  /** Newest first. */
  list(): Promise<HistoryItem[]>;
  /** `turn` counts from 1, and defaults to the first. */
  resolve(itemId: string, turn?: number): Promise<PastRun>;
}

/** One turn of a past session, ready to be the Reference of a comparison. */
export interface PastRun {
  label: string;
  /** What the person typed in each turn of the session. */
  turns: string[];
  /** From 1. */
  turn: number;
  /** The request's exact bytes, where the source holds it as a file. */
  prompt?: Uint8Array;
  /** The source vouches that this turn's text is the whole of what the agent was asked. */
  requestVerified: boolean;
  /** Absent when nothing points to a start. */
  start?: Start;
  /** Without `promptHash`, which the lock sets from `requestVerified`. */
  identity: Identity;
  /** What a fresh run will lack or cannot be shown to share, a sentence each. */
  gaps: string[];
  /** The turn's trace, read anew on each call. */
  events(): AsyncIterable<TraceEvent>;
}

export interface Start {
  /** The exact bytes of a checkpoint plan. */
  plan: Uint8Array;
  preview: CheckpointPreview;
  /**
   * `verified`: the source vouches for the whole start. `recorded`: it names a commit, and says
   * nothing of uncommitted work. `guess`: the reflog or the dates point there.
   */
  basis: "verified" | "recorded" | "guess";
}
