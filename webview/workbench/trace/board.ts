// Two runs, loaded and aligned: what the parts of the Trace view share.
import { useEffect, useMemo } from "preact/hooks";
import { firstDivergence, phasesOf, type Divergence, type Phase } from "../../../src/trace/phases";
import { resourceTypeOf } from "../../../src/trace/resources";
import type { Call } from "../../../src/trace/trace";
import type { Runs, Sides, TracedRun } from "../runs";
import { useTrace, type LoadedTrace } from "../traces";
import { useView, type Selection } from "../view";
import { covers, useAlignment, type Alignment } from "./alignment";
import { callOf, filtered, lineFinder, linesOf, type Line } from "./lines";

export interface Board {
  runs: Runs<TracedRun>;
  traces: Sides<LoadedTrace>;
  alignment: Alignment;
  isAligned: boolean;
  /** Each call's phase, by the call's index. */
  phases: Sides<Phase[]>;
  divergence?: Divergence;
  lines: Line[];
  /** The lines that the filters leave. */
  shown: Line[];
  /** The selected line, even if a filter hides it, and its place among those shown. */
  selected?: Line;
  selectedPlace?: number;
}

export function useBoard(runs: Runs<TracedRun>): Board {
  const [view, change] = useView();
  const ids = { left: runs.left.traceId, right: runs.right.traceId };
  const [left, right] = [useTrace(ids.left), useTrace(ids.right)];
  const traces = { left, right };
  const alignment = useAlignment(keyOf(runs.left, runs.right), left, right);
  const divergence = useDivergence(left, right);
  const phases = { left: usePhases(left.calls), right: usePhases(right.calls) };

  const lines = useMemo(
    () => linesOf(traces, alignment, divergence),
    [left.calls, left.messages, right.calls, right.messages, alignment, divergence],
  );
  const shown = useMemo(
    () => filtered(lines, traces, view),
    [lines, view.filter, view.diffOnly, view.turn],
  );
  const findInAll = useMemo(() => lineFinder(lines, ids), [lines]);
  const findInShown = useMemo(
    () => (shown === lines ? findInAll : lineFinder(shown, ids)),
    [shown, findInAll],
  );
  const isAligned = covers(alignment, { left: left.calls, right: right.calls });
  const selected = lines[findInAll(view.selection) ?? -1];

  // Once a newly chosen trace has a counterpart, the selection can outlive the other trace too.
  const isSettled = isAligned && left.progress !== "loading" && right.progress !== "loading";
  useEffect(() => {
    const names = (id = "") => id in (view.selection?.indexByTrace ?? {});
    if (!selected || !isSettled || (names(ids.left) && names(ids.right))) return;
    change({ selection: selecting({ runs, traces }, selected).selection });
  }, [selected, isSettled]);

  const selectedPlace = findInShown(view.selection);
  return {
    runs,
    traces,
    alignment,
    isAligned,
    phases,
    divergence,
    lines,
    shown,
    selected,
    selectedPlace,
  };
}

export function keyOf(left: TracedRun, right: TracedRun): string {
  return JSON.stringify([left.traceId, right.traceId]);
}

/** A run that is merely behind the other has not diverged from it. */
export function useDivergence(left: LoadedTrace, right: LoadedTrace): Divergence | undefined {
  return useMemo(() => {
    if (left.calls.length + right.calls.length === 0) return undefined;
    const found = firstDivergence(left.calls, right.calls);
    if (!found) return undefined;
    const isKnown = ({ progress }: LoadedTrace, next?: object) =>
      next !== undefined || progress === "complete";
    if (![left, right].every((trace) => isKnown(trace, trace.calls[found.call]))) return undefined;
    const hasPhase = isKnown(left, found.phase?.left) && isKnown(right, found.phase?.right);
    return hasPhase ? found : { call: found.call };
  }, [left.calls, right.calls, left.progress, right.progress]);
}

function usePhases(calls: Call[]): Phase[] {
  return useMemo(() => {
    const byCall = new Array<Phase>(calls.length);
    for (const phase of phasesOf(calls)) byCall.fill(phase, phase.start, phase.end);
    return byCall;
  }, [calls]);
}

/** The change of view that selects a line, and with it the resource that its call names. */
export function selecting({ runs, traces }: Pick<Board, "runs" | "traces">, line: Line) {
  const call = callOf(line, traces, "left") ?? callOf(line, traces, "right");
  const selection: Selection = {
    type: line.type === "message" ? "message" : "call",
    indexByTrace: { [runs.left.traceId ?? ""]: line.left, [runs.right.traceId ?? ""]: line.right },
  };
  return { selection, resource: call && (call.editedPaths[0] ?? call.resource) };
}

export function fileOf(call: Call): string | undefined {
  return call.editedPaths[0] ?? (resourceTypeOf(call) === "file" ? call.resource : undefined);
}
