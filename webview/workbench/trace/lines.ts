// Lays two aligned traces out as the lines of one list: calls, the messages between them, and the
// place where the runs part.
import { rowsOf, type Row } from "../../../src/trace/align";
import type { Divergence } from "../../../src/trace/phases";
import type { Call, Message, Trace } from "../../../src/trace/trace";
import { SIDES, type Side, type Sides } from "../runs";
import type { Selection, View } from "../view";
import type { Alignment } from "./alignment";

/** `left` and `right` are indexes of calls or of messages. */
export interface Line extends Omit<Row, "relation"> {
  type: Selection["type"] | "divergence";
  /** Absent for calls that have not been aligned yet. */
  relation?: Row["relation"];
}

type Traces = Sides<Pick<Trace, "calls" | "messages">>;

export function linesOf(traces: Traces, alignment: Alignment, divergence?: Divergence): Line[] {
  const lines: Line[] = [];
  const told = { left: 0, right: 0 };
  const nextMessage = (side: Side, beforeCall = -1) =>
    (traces[side].messages[told[side]]?.before ?? Infinity) <= beforeCall
      ? told[side]++
      : undefined;
  const addMessagesBefore = (row: Omit<Line, "type">) => {
    for (;;) {
      const [left, right] = [nextMessage("left", row.left), nextMessage("right", row.right)];
      if (left === undefined && right === undefined) return;
      lines.push({ type: "message", left, right });
    }
  };

  let parting = divergence && partingOf(divergence);
  for (const row of allRows(traces, alignment)) {
    addMessagesBefore(row);
    if (parting && SIDES.some((side) => row[side] !== undefined && row[side] === parting?.[side])) {
      lines.push({ type: "divergence" });
      parting = undefined;
    }
    lines.push({ type: "call", left: row.left, right: row.right, relation: row.relation });
  }
  addMessagesBefore({ left: traces.left.calls.length, right: traces.right.calls.length });
  return lines;
}

/** The aligned rows, and then the newer calls side by side as they come. */
function allRows(traces: Traces, { pairs, left, right }: Alignment): Omit<Line, "type">[] {
  const rows: Omit<Line, "type">[] = rowsOf(pairs, left.length, right.length);
  const within = (side: Side, index: number) => (traces[side].calls[index] ? index : undefined);
  for (let step = 0; ; step++) {
    const row = {
      left: within("left", left.length + step),
      right: within("right", right.length + step),
    };
    if (row.left === undefined && row.right === undefined) return rows;
    rows.push(row);
  }
}

function partingOf({ call, phase }: Divergence): Sides<number | undefined> {
  return phase
    ? { left: phase.left?.start, right: phase.right?.start }
    : { left: call, right: call };
}

export function filtered(
  lines: Line[],
  traces: Traces,
  { filter, diffOnly, turn }: Pick<View, "filter" | "diffOnly" | "turn">,
): Line[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0 && !diffOnly && !turn) return lines;
  const fits = (item: Call | Message | undefined) =>
    item && (!turn || item.turn === turn) && hasAll(searchedTextOf(item), words);
  return lines.filter(
    (line) =>
      (!diffOnly || differs(line, traces)) &&
      SIDES.some((side) => fits(itemOf(line, traces, side))),
  );
}

function hasAll(text: string, words: string[]): boolean {
  return words.every((word) => text.toLowerCase().includes(word));
}

function searchedTextOf(item: Call | Message): string {
  if ("text" in item) return item.text;
  return [item.tool, item.kind, item.title, item.resource, ...item.editedPaths].join("\n");
}

/** Equal calls still differ if only one of them failed. */
export function differs(line: Line, traces: Traces): boolean {
  if (line.type !== "call") return false;
  const failed = (side: Side) => callOf(line, traces, side)?.status === "failed";
  return line.relation !== "exact" || failed("left") !== failed("right");
}

export function callOf(line: Line, traces: Traces, side: Side): Call | undefined {
  return line.type === "call" ? traces[side].calls[line[side] ?? -1] : undefined;
}

export function messageOf(line: Line, traces: Traces, side: Side): Message | undefined {
  return line.type === "message" ? traces[side].messages[line[side] ?? -1] : undefined;
}

function itemOf(line: Line, traces: Traces, side: Side): Call | Message | undefined {
  return callOf(line, traces, side) ?? messageOf(line, traces, side);
}

/** Finds the line of a selection without a search, however long the list. */
export function lineFinder(lines: Line[], traceIds: Sides<string | undefined>) {
  const noPlaces = (): Sides<number[]> => ({ left: [], right: [] });
  const places = { call: noPlaces(), message: noPlaces() };
  lines.forEach(({ type, left, right }, place) => {
    if (type === "divergence") return;
    if (left !== undefined) places[type].left[left] = place;
    if (right !== undefined) places[type].right[right] = place;
  });
  return (selection: Selection | undefined): number | undefined => {
    const placeOn = (side: Side) =>
      selection && places[selection.type][side][selection.indexByTrace[traceIds[side] ?? ""] ?? -1];
    return placeOn("left") ?? placeOn("right");
  };
}
