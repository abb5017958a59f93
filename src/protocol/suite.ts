// The messages between the extension and the page that shows a suite.
import { Type, type Static } from "@sinclair/typebox";
import { Id, tagged } from "../evidence/shapes";
import type { Finding, SuiteStanding } from "../evidence/suite-standing";

export const FromRunPage = Type.Union([
  tagged("open-task", { taskId: Id, laneId: Type.Optional(Id) }),
  tagged("resume", {}),
  tagged("cancel", {}),
  tagged("export", {}),
]);
export type FromRunPage = Static<typeof FromRunPage>;

export const FromMiningPage = Type.Union([tagged("edit-suite", {}), tagged("run-suite", {})]);

export type FromSuitePage = FromRunPage | Static<typeof FromMiningPage>;

/** What finds a suite run again, after a window reload too. */
export const SuiteTarget = Type.Object({ root: Type.String(), runId: Id });
export type SuiteTarget = Static<typeof SuiteTarget>;

export interface RunView {
  type: "run";
  target: SuiteTarget;
  standing: SuiteStanding;
  /** This window is running it, and so can cancel it. */
  isRunningHere: boolean;
}

export interface MiningView {
  type: "mining";
  name: string;
  findings: Finding[];
  /** The suite has tasks, from now or from before. */
  hasTasks: boolean;
}

export type ToSuitePage = RunView | MiningView;
