// Two runs' traces side by side: of two trials, or of any two session files.
import type { TargetedKeyboardEvent } from "preact";
import { countOf } from "../../../src/evidence/phrases";
import { Checkbox, Dropdown, Icon, IconButton, Segments, TextField } from "../../controls";
import { SIDES, type Runs, type Side, type TracedRun } from "../runs";
import { UNSELECTED, useView } from "../view";
import { selecting, useBoard, type Board } from "./board";
import { CallList } from "./call-list";
import { Inspector } from "./inspector";
import { differs } from "./lines";
import { Overview } from "./overview";
import { ResourceList } from "./resource-list";
import "./trace.css";

const LENSES = [
  { value: "calls", label: "Calls" },
  { value: "resources", label: "Resources" },
] as const;

const CAVEATS = {
  calls: "Phases are derived from tools, commands and statuses. They do not show intent.",
  resources:
    "Resources match by name. A shared one says nothing of authorship, correctness or cause.",
};

export function TraceView({ runs }: { runs: Runs<TracedRun> }) {
  const [view, change] = useView();
  const board = useBoard(runs);

  function toDifference(step: 1 | -1) {
    const { shown, traces, selectedPlace = step > 0 ? -1 : shown.length } = board;
    for (let place = selectedPlace + step, line; (line = shown[place]); place += step) {
      if (!differs(line, traces)) continue;
      change(selecting(board, line));
      return;
    }
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    const typing = event.target instanceof Element && event.target.closest(".toolbar");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const keys: Record<string, () => void> = {
      n: () => toDifference(1),
      p: () => toDifference(-1),
      "/": () => event.currentTarget.querySelector<HTMLElement>(".filter > *")?.focus(),
      Escape: () => {
        change(UNSELECTED);
        event.currentTarget.querySelector<HTMLElement>(".virtual-list")?.focus();
      },
    };
    if (event.key in keys) event.preventDefault();
    keys[event.key]?.();
  }

  return (
    <div class="trace" onKeyDown={onKeyDown}>
      <Toolbar board={board} toDifference={toDifference} />
      {board.lines.length > 0 && <Overview board={board} />}
      <div class="board-scroller">
        <div class="board">
          <div class={view.lens === "calls" ? "pair-row headers" : "resource-row headers"}>
            {view.lens === "resources" && <span>Resource</span>}
            <Header board={board} side="left" />
            {view.lens === "calls" && <span class="relation" />}
            <Header board={board} side="right" />
          </div>
          {board.shown.length === 0 ? (
            <p class="empty muted">{emptinessOf(board)}</p>
          ) : view.lens === "calls" ? (
            <CallList board={board} />
          ) : (
            <ResourceList board={board} />
          )}
          {board.selected ? (
            <Inspector board={board} line={board.selected} />
          ) : (
            <p class="caveat muted truncate">{CAVEATS[view.lens]}</p>
          )}
        </div>
      </div>
    </div>
  );
}

function Toolbar({ board, toDifference }: { board: Board; toDifference: (step: 1 | -1) => void }) {
  const [view, change] = useView();
  const lastTurns = SIDES.flatMap((side) => {
    const { calls, messages } = board.traces[side];
    return [calls.at(-1)?.turn ?? 1, messages.at(-1)?.turn ?? 1];
  });
  const turns = Array.from({ length: Math.max(view.turn, ...lastTurns) + 1 }, (_, value) => ({
    value,
    label: value === 0 ? "All turns" : `Turn ${value}`,
  }));
  return (
    <div class="toolbar">
      <Segments
        label="Lens"
        value={view.lens}
        choices={LENSES}
        onChange={(lens) => change({ lens })}
      />
      <div class="filter">
        <TextField
          label="Filter"
          placeholder="Filter by tool, file or text"
          icon="filter"
          value={view.filter}
          onChange={(filter) => change({ filter })}
        />
      </div>
      {turns.length > 2 && (
        <Dropdown
          label="Turn"
          value={view.turn}
          choices={turns}
          onChange={(turn) => change({ turn })}
        />
      )}
      <Checkbox
        label="Diff only"
        value={view.diffOnly}
        onChange={(diffOnly) => change({ diffOnly })}
      />
      <span class="steps">
        <IconButton
          icon="arrow-up"
          label="Previous difference (P)"
          onClick={() => toDifference(-1)}
        />
        <IconButton icon="arrow-down" label="Next difference (N)" onClick={() => toDifference(1)} />
      </span>
    </div>
  );
}

function Header({ board, side }: { board: Board; side: Side }) {
  const { role, traceId } = board.runs[side];
  const { calls, progress, skippedLines } = board.traces[side];
  const work = { loading: "Loading", live: "Running", complete: !board.isAligned && "Aligning" };
  const facts = [
    traceId ? countOf(calls.length, "call") : "not started",
    skippedLines > 0 && `${countOf(skippedLines, "damaged line")} skipped`,
  ];
  const busy = work[progress];
  return (
    <h2 class="cell">
      <span>{role}</span>
      <span class="muted truncate">{facts.filter(Boolean).join(" · ")}</span>
      {busy && <Icon name="loading" label={busy} />}
    </h2>
  );
}

function emptinessOf({ lines, traces, runs }: Board): string {
  if (lines.length > 0) return "No call matches the filters.";
  const either = (progress: string) => SIDES.some((side) => traces[side].progress === progress);
  if (either("loading")) return "Loading…";
  if (either("live")) return "Waiting for the first call…";
  if (!runs.left.traceId && !runs.right.traceId)
    return "Calls appear here once these trials start.";
  return "No call was recorded.";
}
