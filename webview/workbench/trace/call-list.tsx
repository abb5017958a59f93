// The Calls lens: the two runs' calls in aligned rows, grouped by phase.
import type { Message } from "../../../src/trace/trace";
import { Icon } from "../../controls";
import { host } from "../host";
import { SIDES, type Side } from "../runs";
import { useView } from "../view";
import { selecting, type Board } from "./board";
import { CallLabel, firstLineOf, RelationLabel } from "./call-parts";
import { callOf, messageOf, type Line } from "./lines";
import { VirtualList } from "./virtual-list";

export function CallList({ board }: { board: Board }) {
  const [, change] = useView();
  const { shown, traces, selectedPlace } = board;

  function select(place: number) {
    // The divergence is a label, so the selection passes over it in the direction it was going.
    const onward = selectedPlace === place + 1 && place > 0 ? -1 : 1;
    const line = shown[shown[place]?.type === "divergence" ? place + onward : place];
    if (line) change(selecting(board, line));
  }

  function open(place: number, clicked?: Element) {
    const line = shown[place];
    const hit = clicked?.closest("[data-side]")?.getAttribute("data-side");
    // Enter opens the right run's edit, as that is the one being judged.
    const sides = SIDES.filter((side) => side === (hit ?? side)).reverse();
    for (const side of sides) {
      const call = line && callOf(line, traces, side);
      const { traceId } = board.runs[side];
      if (!traceId || !call?.editedPaths.length) continue;
      host.post({ type: "open-call", traceId, callId: call.id, part: "edits" });
      return;
    }
  }

  return (
    <VirtualList
      label="Calls"
      count={shown.length}
      selected={selectedPlace}
      follows={!board.selected && SIDES.some((side) => traces[side].progress === "live")}
      renderRow={(place) => shown[place] && <Row board={board} line={shown[place]} />}
      onSelect={select}
      onOpen={open}
    />
  );
}

interface RowProps {
  board: Board;
  line: Line;
}

function Row({ board, line }: RowProps) {
  if (line.type === "divergence") {
    const phase = board.divergence?.phase;
    const names = SIDES.map((side) => phase?.[side]?.name ?? "the end").join(" against ");
    return (
      <div class="divergence-row">
        <Icon name="repo-forked" />
        {phase ? `First divergent phase: ${names}` : "First calls that differ"}
      </div>
    );
  }
  return (
    <div class="pair-row" data-type={line.type} data-relation={line.relation}>
      <Cell board={board} line={line} side="left" />
      {line.type === "call" ? (
        <RelationLabel relation={line.relation} />
      ) : (
        <span class="relation" />
      )}
      <Cell board={board} line={line} side="right" />
    </div>
  );
}

function Cell({ board, line, side }: RowProps & { side: Side }) {
  const [{ resource }] = useView();
  const call = callOf(line, board.traces, side);
  const message = messageOf(line, board.traces, side);
  const index = line[side];
  if (index === undefined) return <div class="cell" data-side={side} data-absent="" />;

  const phase = call && board.phases[side][index];
  const opensPhase = phase?.start === index || board.shown !== board.lines;
  const diverges = phase && phase.start === board.divergence?.phase?.[side]?.start;
  const marked = resource !== undefined && call && [call.resource, ...call.editedPaths];
  return (
    <div class="cell" data-side={side}>
      <span class="visually-hidden">{board.runs[side].role}: </span>
      <span class="phase" data-divergent={diverges ? "" : undefined}>
        {opensPhase && phase?.name}
        {message?.role === "user" && `Turn ${message.turn}`}
      </span>
      {call && <CallLabel call={call} marked={marked && marked.includes(resource)} />}
      {message && <MessageLabel message={message} />}
    </div>
  );
}

function MessageLabel({ message }: { message: Message }) {
  const { icon, name } = voiceOf(message);
  return (
    <span class="message-label" data-role={message.role}>
      <Icon name={icon} label={name} />
      <span class="truncate">{firstLineOf(message.text)}</span>
    </span>
  );
}

export function voiceOf({ role, channel }: Message) {
  if (role === "user") return { icon: "account", name: "Request" };
  return {
    text: { icon: "comment", name: "Agent message" },
    thought: { icon: "lightbulb", name: "Agent thought" },
    notice: { icon: "info", name: "Notice from the agent's program" },
  }[channel];
}
