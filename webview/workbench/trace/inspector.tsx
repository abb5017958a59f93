// What the selected row holds, under the list: a message, or a call's chain and bodies.
import type { Preview } from "../../../src/protocol/workbench";
import type { Call } from "../../../src/trace/trace";
import { IconButton, LinkButton, Notice } from "../../controls";
import { host } from "../host";
import { duration } from "../measures";
import { changeTo, compareWork, hasWork, PatchLink } from "../patches";
import { SIDES, type Side } from "../runs";
import { useCallBody } from "../traces";
import { UNSELECTED, useView } from "../view";
import { fileOf, type Board } from "./board";
import { voiceOf } from "./call-list";
import { Chains } from "./chains";
import { callOf, messageOf, type Line } from "./lines";
import "./inspector.css";

/** Far more than an agent says at once, unless it is flooding. */
const MESSAGE_LENGTH = 50_000;

export function Inspector({ board, line }: { board: Board; line: Line }) {
  const [, change] = useView();
  return (
    <section class="inspector" aria-label="Selection" tabIndex={0}>
      <div class="close">
        <IconButton icon="close" label="Close" onClick={() => change(UNSELECTED)} />
      </div>
      {line.type === "call" && <Chains board={board} line={line} />}
      {line.type === "call" && <Patches board={board} line={line} />}
      <div class="details">
        {SIDES.map((side) => (
          <Details key={side} board={board} line={line} side={side} />
        ))}
      </div>
    </section>
  );
}

/** What became of the selected file in each run, whether or not both have a call on it here. */
function Patches({ board: { runs, traces }, line }: { board: Board; line: Line }) {
  const [{ resource }] = useView();
  const calls = SIDES.flatMap((side) => callOf(line, traces, side) ?? []);
  const edited = calls.flatMap(({ editedPaths }) => editedPaths);
  const file = edited.find((path) => path === resource) ?? calls.map(fileOf).find(Boolean);
  const worked = SIDES.filter((side) => hasWork(runs[side]));
  if (!file || worked.length === 0) return null;
  if (!edited.includes(file) && !worked.some((side) => changeTo(file, runs[side]))) return null;
  return (
    <p class="patches">
      <code class="truncate">{file}</code>
      {worked.map((side) => (
        <span key={side}>
          {runs[side].role}: <PatchLink file={file} run={runs[side]} />
        </span>
      ))}
      {worked.length === 2 && (
        <LinkButton icon="git-compare" onClick={() => compareWork(runs, file)}>
          {runs.left.role} against {runs.right.role}
        </LinkButton>
      )}
    </p>
  );
}

function Details({ board, line, side }: { board: Board; line: Line; side: Side }) {
  const { role, traceId, attempt } = board.runs[side];
  const call = callOf(line, board.traces, side);
  const message = messageOf(line, board.traces, side);
  return (
    <div role="group" aria-label={role}>
      {call && traceId && (
        <CallDetails
          traceId={traceId}
          call={call}
          number={(line[side] ?? 0) + 1}
          root={attempt?.site?.root}
        />
      )}
      {message && (
        <>
          <h3>
            {voiceOf(message).name} <span class="muted">· turn {message.turn}</span>
          </h3>
          <p class="prose">{message.text.slice(0, MESSAGE_LENGTH)}</p>
          {message.text.length > MESSAGE_LENGTH && (
            <p class="muted">The rest of it is in the trajectory.</p>
          )}
        </>
      )}
    </div>
  );
}

interface CallDetailsProps {
  traceId: string;
  call: Call;
  number: number;
  /** The trial's folder, which previews leave out of paths. */
  root?: string;
}

function CallDetails({ traceId, call, number, root }: CallDetailsProps) {
  const body = useCallBody(traceId, call);
  const { startedAt, endedAt, exitCode, status } = call;
  const facts = [
    `call ${number}`,
    `turn ${call.turn}`,
    status === "unfinished" ? "no result" : status,
    exitCode !== undefined && `exit code ${exitCode}`,
    startedAt && endedAt && endedAt > startedAt && duration(endedAt - startedAt),
  ];
  const open = (part: "input" | "output" | "edits") => () =>
    host.post({ type: "open-call", traceId, callId: call.id, part });
  return (
    <>
      <h3 class="truncate" title={call.title}>
        {call.title ?? call.tool}
      </h3>
      <p class="facts">
        <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
        {body?.hasEdits && (
          <LinkButton icon="diff" onClick={open("edits")}>
            Open this edit
          </LinkButton>
        )}
      </p>
      {call.outside && <Notice kind="warning">This call named a path outside the trial.</Notice>}
      {body?.input && <Body name="Input" {...body.input} root={root} onOpen={open("input")} />}
      {body?.output && <Body name="Output" {...body.output} root={root} onOpen={open("output")} />}
    </>
  );
}

function Body(props: Preview & { name: string; root?: string; onOpen: () => void }) {
  const { name, text, cut, root, onOpen } = props;
  return (
    <div class="body">
      <p>
        <span class="muted">{cut ? `${name}, the start of it` : name}</span>
        <LinkButton onClick={onOpen}>Open {name.toLowerCase()} in full</LinkButton>
      </p>
      <pre tabIndex={0}>{root ? text.replaceAll(`${root}/`, "") : text}</pre>
    </div>
  );
}
