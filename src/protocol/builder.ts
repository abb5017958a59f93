// The Builder's messages. The page sends the user's draft and opaque ids, never the agent's command.
import { Type, type Static } from "@sinclair/typebox";
import { Draft, HistoryChoice } from "../evidence/draft";
import type { Grade } from "../evidence/grade";
import type { HistorySource } from "../evidence/history";
import type { DraftPreview } from "../evidence/preview";
import type { AgentOffer } from "../evidence/report";
import { oneOf, tagged, Text } from "../evidence/shapes";

/** What VS Code's own pickers choose for the page. */
export const Pickable = oneOf("revision", "folder");
export type Pickable = Static<typeof Pickable>;

export const FromBuilder = Type.Union([
  tagged("edit", { draft: Draft }),
  tagged("lock", { draft: Draft }),
  tagged("try-checks", { draft: Draft }),
  tagged("stop-checks", {}),
  tagged("pick", { what: Pickable }),
  tagged("list-history", {}),
  tagged("resolve-history", { choice: HistoryChoice }),
  tagged("import-history", {}),
  tagged("agent", { action: oneOf("select", "sign-in", "retry") }),
]);
export type FromBuilder = Static<typeof FromBuilder>;

/** Kept by VS Code, to restore the panel. The draft itself is in the workspace's state. */
export const BuilderPlace = Type.Object({
  root: Text,
  /** The comparison that is being run again with changes. */
  basedOn: Type.Optional(Text),
});
export type BuilderPlace = Static<typeof BuilderPlace>;

export type ToBuilder =
  | { type: "open"; opening: Opening }
  | { type: "status"; status: Partial<BuilderStatus> }
  | { type: "picked"; value?: string }
  | { type: "resolved"; choice: HistoryChoice; request: string };

export interface Opening {
  place: BuilderPlace;
  draft: Draft;
  /** Starts on the history picker. */
  replay: boolean;
  /** The check commands that the project's files suggest. */
  suggestedChecks: string[];
  defaultProtected: string[];
}

interface Failed {
  state: "failed";
  message: string;
}

export interface BuilderStatus {
  agent:
    | { state: "none" | "probing" }
    | { state: "ready"; offer: AgentOffer }
    | (Failed & { canSignIn: boolean });
  /** Of the latest draft that the host has finished looking at. */
  preview?: DraftPreview;
  history: { state: "loading" } | { state: "listed"; sources: HistorySource[] } | Failed;
  resolution: { state: "idle" | "resolving" } | Failed;
  checks: { state: "idle" | "running" } | { state: "graded"; grade: Grade } | Failed;
  lock: { state: "open" | "locking" | "locked" } | Failed;
}

export const FIRST_STATUS: BuilderStatus = {
  agent: { state: "probing" },
  history: { state: "loading" },
  resolution: { state: "idle" },
  checks: { state: "idle" },
  lock: { state: "open" },
};
