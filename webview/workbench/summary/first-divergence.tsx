// Where the two chosen trials first do something different.
import { countOf } from "../../../src/evidence/phrases";
import type { Call } from "../../../src/trace/trace";
import { LinkButton } from "../../controls";
import { Facts, Section, type Fact } from "../parts";
import { nameOf, SIDES, type Runs } from "../runs";
import { selecting, useDivergence } from "../trace/board";
import { CallLabel } from "../trace/call-parts";
import { useTrace } from "../traces";
import { UNFILTERED, useView } from "../view";

const TITLE = "Where the runs first diverge";

export function FirstDivergence({ runs }: { runs: Runs }) {
  const [, change] = useView();
  const traces = { left: useTrace(runs.left.traceId), right: useTrace(runs.right.traceId) };
  const divergence = useDivergence(traces.left, traces.right);
  if (!runs.left.traceId || !runs.right.traceId) return null;
  if (!divergence) {
    const isOver = SIDES.every((side) => traces[side].progress === "complete");
    const made = traces.left.calls.length > 0 ? "made the same calls" : "made no call";
    const both = `${nameOf(runs.left)} and ${nameOf(runs.right)}`;
    return (
      <Section title={TITLE}>
        <p class="muted">{isOver ? `${both} ${made}.` : "No difference so far."}</p>
      </Section>
    );
  }

  const { call: index, phase } = divergence;
  const line = { type: "call", left: index, right: index } as const;
  const show = () =>
    change({ ...UNFILTERED, ...selecting({ runs, traces }, line), tab: "trace", lens: "calls" });
  const facts = SIDES.map((side): Fact => {
    const call = traces[side].calls[index];
    return [nameOf(runs[side]), call ? <CallLabel call={call} /> : "made no further call"];
  });
  const place = index === 0 ? "at the first call" : `after ${countOf(index, "equal call")}`;
  const phases = phase && SIDES.map((side) => phase[side]?.name ?? "the end").join(" against ");
  return (
    <Section
      title={TITLE}
      note={place + hiddenDifferenceOf(traces.left.calls[index], traces.right.calls[index])}
      actions={<LinkButton onClick={show}>Show in Trace</LinkButton>}
    >
      <Facts facts={[...facts, ["First divergent phase", phases]]} />
    </Section>
  );
}

/** Two calls can read alike and still differ. */
function hiddenDifferenceOf(left?: Call, right?: Call): string {
  if (!left || !right || left.resource !== right.resource || left.kind !== right.kind) return "";
  return left.argumentsKey === right.argumentsKey
    ? ", the same call ends differently"
    : ", the arguments differ";
}
