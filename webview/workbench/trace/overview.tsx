// The whole of both traces in one strip. The left run's bars rise from the middle and the right
// run's hang from it, and the more a call stands out, the longer its bar.
import { useMemo } from "preact/hooks";
import { relationCounts } from "../../../src/trace/align";
import { SIDES, type Side } from "../runs";
import { UNFILTERED, useView } from "../view";
import { selecting, type Board } from "./board";
import { RELATIONS } from "./call-parts";
import { callOf, type Line } from "./lines";

const MOST_BARS = 120;
const LEVELS = ["absent", "exact", "similar", "unmatched", "failed"] as const;

interface Bar {
  /** The line that stands out most, which a click selects. */
  line: Line;
  level: Record<Side, number>;
}

export function Overview({ board }: { board: Board }) {
  const [, change] = useView();
  const { bars, barOf, counts } = useMemo(() => overviewOf(board), [board.lines]);
  const selectedBar = board.selected && barOf.get(board.selected);

  function jump({ line }: Bar) {
    change({ ...(board.shown.includes(line) ? {} : UNFILTERED), ...selecting(board, line) });
  }

  return (
    <div class="overview">
      <div
        class="strip"
        role="img"
        aria-label="Overview of both traces"
        title="Longer bars are calls that differ, and the longest failed. Click to go there."
      >
        {bars.map((bar, place) => (
          <span
            key={place}
            data-selected={bar === selectedBar ? "" : undefined}
            onClick={() => jump(bar)}
          >
            {SIDES.map((side) => (
              <i key={side} data-level={LEVELS[bar.level[side]]} />
            ))}
          </span>
        ))}
      </div>
      <p class="relation-counts muted">{counts}</p>
    </div>
  );
}

function overviewOf({ lines, traces }: Board) {
  const calls = lines.filter(({ type }) => type === "call");
  const perBar = Math.ceil(calls.length / MOST_BARS);
  const bars: Bar[] = [];
  const barOf = new Map<Line, Bar>();
  calls.forEach((line, place) => {
    const bar = (bars[Math.floor(place / perBar)] ??= { line, level: { left: 0, right: 0 } });
    barOf.set(line, bar);
    for (const side of SIDES) {
      const level = levelOf(line, callOf(line, traces, side)?.status);
      if (level > Math.max(bar.level.left, bar.level.right)) bar.line = line;
      bar.level[side] = Math.max(bar.level[side], level);
    }
  });
  const totals = relationCounts(calls.flatMap(({ relation }) => (relation ? { relation } : [])));
  const counts = (["exact", "same-resource", "same-tool"] as const)
    .map((relation) => `${totals[relation]} ${RELATIONS[relation].words}`)
    .concat(`${totals.none} unmatched`)
    .join(" · ");
  return { bars, barOf, counts };
}

function levelOf({ relation = "exact" }: Line, status?: string): number {
  if (!status) return LEVELS.indexOf("absent");
  if (status === "failed") return LEVELS.indexOf("failed");
  if (relation === "none") return LEVELS.indexOf("unmatched");
  return LEVELS.indexOf(relation === "exact" ? "exact" : "similar");
}
