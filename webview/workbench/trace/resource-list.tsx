// The Resources lens: the same calls, gathered by the file, pattern, command or address they name.
import { useMemo } from "preact/hooks";
import { countOf } from "../../../src/evidence/phrases";
import { resourceLedger, type LedgerEntry, type ResourceType } from "../../../src/trace/resources";
import { Icon } from "../../controls";
import { ChangeLabel, changeTo, compareWork, hasWork, openChanges } from "../patches";
import { SIDES, type Side } from "../runs";
import { useView } from "../view";
import { selecting, type Board } from "./board";
import { firstLineOf, Subject } from "./call-parts";
import { VirtualList } from "./virtual-list";

const ICONS: Record<ResourceType, string> = {
  file: "file",
  pattern: "search",
  command: "terminal",
  address: "globe",
};

export function ResourceList({ board }: { board: Board }) {
  const [{ resource }, change] = useView();
  const { runs, traces, shown } = board;
  const entries = useMemo(() => entriesOf(board), [shown]);
  const places = useMemo(
    () => new Map(entries.map((entry, place) => [`${entry.type} ${entry.resource}`, place])),
    [entries],
  );
  // A search for "test" and a folder of that name are two rows, told apart by the selected call.
  const namesakes = Object.keys(ICONS).flatMap(
    (type) => places.get(`${type} ${resource ?? ""}`) ?? [],
  );
  const holdsSelection = (place: number) =>
    SIDES.some((side) => entries[place]?.[side].calls.includes(board.selected?.[side] ?? -1));

  function select(place: number) {
    const entry = entries[place];
    if (!entry) return;
    const mainCall = (side: Side) => {
      const { calls } = entry[side];
      return calls.find((index) => traces[side].calls[index]?.editedPaths.length) ?? calls[0];
    };
    const line = { type: "call", left: mainCall("left"), right: mainCall("right") } as const;
    change({ ...selecting(board, line), resource: entry.resource });
  }

  function open(place: number, clicked?: Element) {
    const entry = entries[place];
    if (entry?.type !== "file") return;
    const hit = clicked?.closest("[data-side]")?.getAttribute("data-side");
    const [first, second] = SIDES.filter(
      (side) => side === (hit ?? side) && hasChanged(board, entry, side),
    );
    if (second) compareWork(runs, entry.resource);
    else if (first) openChanges(runs[first], entry.resource);
  }

  return (
    <VirtualList
      label="Resources"
      count={entries.length}
      selected={namesakes.find(holdsSelection) ?? namesakes[0]}
      renderRow={(place) => entries[place] && <Row board={board} entry={entries[place]} />}
      onSelect={select}
      onOpen={open}
    />
  );
}

/** The resources of the calls that the filters leave, so that both lenses show the same calls. */
function entriesOf({ traces, shown, lines }: Board): LedgerEntry[] {
  const ledger = resourceLedger(traces.left.calls, traces.right.calls);
  if (shown === lines) return ledger;
  const calls = shown.filter(({ type }) => type === "call");
  const kept = {
    left: new Set(calls.map(({ left }) => left)),
    right: new Set(calls.map(({ right }) => right)),
  };
  return ledger.filter((entry) =>
    SIDES.some((side) => entry[side].calls.some((index) => kept[side].has(index))),
  );
}

function hasChanged({ runs }: Board, entry: LedgerEntry, side: Side): boolean {
  const run = runs[side];
  if (run.attempt?.result) return changeTo(entry.resource, run) !== undefined;
  return entry[side].edited && hasWork(run);
}

function Row({ board, entry }: { board: Board; entry: LedgerEntry }) {
  const use = (side: Side) => {
    const { calls, edited } = entry[side];
    const change = entry.type === "file" ? changeTo(entry.resource, board.runs[side]) : undefined;
    return (
      <div class="cell" data-side={side} data-absent={calls.length || change ? undefined : ""}>
        <span class="visually-hidden">{board.runs[side].role}: </span>
        <span class="truncate">
          {calls.length > 0 ? countOf(calls.length, "call") : "no call"}
          {(change ?? edited) && " · "}
          {change ? <ChangeLabel change={change} /> : edited && "edited"}
        </span>
      </div>
    );
  };
  return (
    <div class="resource-row">
      <span class="call-label">
        <Icon name={ICONS[entry.type]} label={entry.type} />
        <Subject text={firstLineOf(entry.resource)} isPath={entry.type === "file"} />
      </span>
      {use("left")}
      {use("right")}
    </div>
  );
}
