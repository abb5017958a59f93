// What the reader has chosen to look at. It is all the state that the page owns, and choosing never
// changes the comparison.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export interface View {
  tab: "summary" | "trace" | "evidence";
  /** The runs that are side by side, by id. */
  pair?: [string, string];
  /** The trial that each run shows, where it is not the first. */
  trials: Record<string, number>;
  lens: "calls" | "resources";
  filter: string;
  diffOnly: boolean;
  /** 0 for all turns. */
  turn: number;
  selection?: Selection;
  /** The file, pattern or command that every view marks. */
  resource?: string;
}

/** It names both sides of its row, so that it outlives a change of either run. */
export interface Selection {
  type: "call" | "message";
  indexByTrace: Record<string, number | undefined>;
}

export const FIRST_VIEW: View = {
  tab: "summary",
  trials: {},
  lens: "calls",
  filter: "",
  diffOnly: false,
  turn: 0,
};

/** Shows every row again, for a jump to a call that a filter might hide. */
export const UNFILTERED = { filter: "", diffOnly: false, turn: 0 };

export const UNSELECTED = { selection: undefined, resource: undefined };

export type ChangeView = (change: Partial<View>) => void;

export const ViewContext = createContext<[View, ChangeView]>([FIRST_VIEW, () => undefined]);

export function useView(): [View, ChangeView] {
  return useContext(ViewContext);
}
