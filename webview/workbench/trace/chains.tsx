// The selected call in every run, each between its neighbours. Neighbours that match too show a
// shared path, and not just one shared call.
import { chainOf, type ChainLink } from "../../../src/trace/align";
import type { Call } from "../../../src/trace/trace";
import { shortNameOf, type Side, type TracedRun } from "../runs";
import { useTrace } from "../traces";
import { covers, useAlignment } from "./alignment";
import { keyOf, type Board } from "./board";
import { CallLabel, RELATIONS, RelationLabel } from "./call-parts";
import type { Line } from "./lines";

export function Chains({ board, line }: { board: Board; line: Line }) {
  const { runs, traces, alignment } = board;
  const anchor: Side = line.left === undefined ? "right" : "left";
  const chain = chainOf(alignment.pairs, line, traces.left.calls.length, traces.right.calls.length);
  const rowOf = (side: Side) => (
    <ChainRow
      key={side}
      run={runs[side]}
      calls={chain.map((link) => traces[side].calls[link[side] ?? -1])}
      links={side === anchor ? undefined : chain}
      isAligning={!line.relation}
    />
  );
  const others = runs.all.filter(({ id }) => id !== runs.left.id && id !== runs.right.id);
  return (
    <table class="chains" aria-label="The selected call in every run">
      <thead>
        <tr>
          <th class="run-column">Run</th>
          <th>Previous</th>
          <th>Selected</th>
          <th>Next</th>
          <th class="relation-column">Relation</th>
        </tr>
      </thead>
      <tbody>
        {[rowOf("left"), rowOf("right")]}
        {others.map((run) => (
          <OtherChain key={run.id} from={runs[anchor]} index={line[anchor] ?? 0} run={run} />
        ))}
      </tbody>
    </table>
  );
}

function OtherChain({ from, index, run }: { from: TracedRun; index: number; run: TracedRun }) {
  const [left, right] = [useTrace(from.traceId), useTrace(run.traceId)];
  const alignment = useAlignment(keyOf(from, run), left, right);
  const selected = alignment.pairs.find((pair) => pair.left === index) ?? { left: index };
  const chain = chainOf(alignment.pairs, selected, left.calls.length, right.calls.length);
  const isAligned = covers(alignment, { left: left.calls, right: right.calls });
  return (
    <ChainRow
      run={run}
      calls={chain.map((link) => right.calls[link.right ?? -1])}
      links={chain}
      isAligning={!("right" in selected) && (right.progress === "loading" || !isAligned)}
    />
  );
}

interface ChainRowProps {
  run: TracedRun;
  calls: (Call | undefined)[];
  /** Absent for the run that the others are related to. */
  links?: ChainLink[];
  isAligning: boolean;
}

function ChainRow({ run, calls, links, isAligning }: ChainRowProps) {
  const signOf = (place: number) => {
    const relation = place === 1 ? undefined : links?.[place]?.relation;
    if (!relation || relation === "none") return undefined;
    const { sign, words } = RELATIONS[relation];
    return (
      <b class="sign" role="img" aria-label={words} title={words}>
        {sign}
      </b>
    );
  };
  return (
    <tr>
      <th scope="row" class="truncate" title={run.label}>
        {shortNameOf(run)}
      </th>
      {calls.map((call, place) => (
        <td key={place}>
          <div class="link">
            {call && <CallLabel call={call} />}
            {call && signOf(place)}
            {!call && place === 1 && (
              <span class="muted truncate">{isAligning ? "Aligning…" : "No matching call"}</span>
            )}
          </div>
        </td>
      ))}
      <td>{links && !isAligning && <RelationLabel relation={links[1]?.relation} />}</td>
    </tr>
  );
}
