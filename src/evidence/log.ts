// The events of a comparison's log, events.jsonl. Everything that a view shows, apart from traces,
// is a fold over these.
import { Type, type Static, type TProperties } from "@sinclair/typebox";
import { FileChange } from "./checkpoint";
import { Definition } from "./definition";
import { Grade, GraderSummary, Mark } from "./grade";
import { PermissionDecision, PermissionRequest } from "./permissions";
import { AgentOffer, AgentReport, Ending } from "./report";
import { Digest, Id, oneOf, tagged, Texts } from "./shapes";

export const LOG_VERSION = "forkpoint-events.v1";

export const Stage = oneOf("preparing", "working", "saving", "grading");
export type Stage = Static<typeof Stage>;

export const Stop = Type.Object({
  reason: oneOf(
    "completed",
    "decided",
    "cost-cap",
    "unpriced",
    "failing",
    "cancelled",
    "interrupted",
    "error",
  ),
  detail: Type.Optional(Type.String()),
});
export type Stop = Static<typeof Stop>;

/** The agent's work, saved in the user's repository. */
export const Result = Type.Object({
  ref: Type.String(),
  commit: Type.String(),
  /** The checkpoint that `commit` is a change to. */
  base: Type.String(),
  changes: Type.Array(FileChange),
  /** Files that the agent changed but that no result holds: harness files, setup output, closed folders. */
  withheld: Texts,
});
export type Result = Static<typeof Result>;

export const Site = Type.Object({
  /** The folder that the agent works in. */
  root: Type.String(),
  /** Lets the checkpoint's adapter find the workspace again, from any process. */
  handle: Type.String(),
  /** How the setup command's output got there. */
  setup: oneOf("none", "ran", "cloned"),
});
export type Site = Static<typeof Site>;

/** A run id names one attempt at one trial. */
const ofRun = <Name extends string, Fields extends TProperties>(type: Name, fields: Fields) =>
  tagged(type, { laneId: Id, runId: Type.String(), ...fields });

export const LogEntry = Type.Union([
  tagged("locked", {
    schemaVersion: Type.Literal(LOG_VERSION),
    lockDigest: Digest,
    /** Of the manifest's bytes as its author saved them. */
    manifestHash: Digest,
    definition: Definition,
    /** The suite run that this comparison is a task of. */
    suite: Type.Optional(Type.Object({ runId: Type.String(), taskId: Type.String() })),
    /** It came from a bundle, so its commands are someone else's. */
    imported: Type.Optional(Type.Boolean()),
  }),
  tagged("started", {
    agent: AgentOffer,
    environmentReceipt: Type.String(),
    jobs: Type.Integer(),
    /** Limits of this comparison that a reader should know, a sentence each. */
    warnings: Texts,
  }),
  tagged("extended", { trials: Type.Integer(), maxCostUsd: Type.Optional(Type.Number()) }),
  /** Replaces the grader once every stored result has a grade under it. */
  tagged("regraded", { grader: GraderSummary, digest: Digest }),
  tagged("checkpoint-graded", { contractHash: Digest, grade: Grade }),
  /** One more sentence that a reader should know. */
  tagged("warned", { warning: Type.String() }),
  tagged("stopped", Stop.properties),

  ofRun("trial-started", {
    trial: Type.Integer(),
    attempt: Type.Integer(),
    /** Relative to the store. */
    artifactDirectory: Type.String(),
  }),
  ofRun("workspace-ready", Site.properties),
  ofRun("permission-requested", { request: PermissionRequest }),
  ofRun("permission-answered", { requestId: Type.String(), decision: PermissionDecision }),
  ofRun("agent-finished", { report: AgentReport }),
  ofRun("result-saved", { result: Result }),
  /** A later attempt takes over the trial's ref. */
  ofRun("result-moved", { ref: Type.String() }),
  ofRun("graded", { contractHash: Digest, grade: Grade }),
  ofRun("marked", { mark: Mark }),
  ofRun("trial-finished", {
    /** What went wrong around the agent, if anything did. */
    failure: Type.Optional(Ending),
    /** The work could not be saved, so its folder was left in place. */
    keptAt: Type.Optional(Type.String()),
  }),
]);
export type LogEntry = Static<typeof LogEntry>;

/** `at` is in epoch milliseconds. */
export const LogStamp = Type.Object({ experimentId: Id, at: Type.Number() });
export type LogEvent = LogEntry & Static<typeof LogStamp>;
