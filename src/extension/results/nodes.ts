// The rows of the Comparisons view. Most are targets, so a menu can hand them to any command.
import type { Target } from "../targets";

export type Node =
  | { kind: "repository"; root: string }
  | { kind: "older"; root: string; count: number }
  | ComparisonNode;

export type ComparisonNode = Target &
  (
    | { kind: "comparison" }
    | { kind: "run"; laneId: string }
    | { kind: "trial"; laneId: string; trial: number }
    | { kind: "file"; laneId: string; trial: number; path: string }
  );
