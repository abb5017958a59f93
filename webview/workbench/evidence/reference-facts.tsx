import type { ObservedLane } from "../../../src/evidence/definition";
import { MISSING_WORDS } from "../../../src/evidence/observed";
import { countOf } from "../../../src/evidence/phrases";
import type { Trace } from "../../../src/trace/trace";
import { code, Labelled, stacked, type Fact } from "../parts";
import type { Scene } from "../runs";

/** Its labels are a trial's where the facts correspond, so that they share a row. */
export function referenceFacts({ set }: Scene, lane: ObservedLane, trace: Trace): Fact[] {
  const { missing = [] } = set.observedLanes.find(({ laneId }) => laneId === lane.id) ?? {};
  const { model, profile, harnessId } = lane.identity;
  const gaps = missing.map((fact) => (
    <Labelled look={{ icon: "question", tone: "warning" }}>{MISSING_WORDS[fact]}</Labelled>
  ));
  return [
    ["Outcome", `Recorded earlier and not graded: ${lane.label}`],
    ["Gaps", stacked([...gaps, ...lane.gaps.map((gap) => <span class="muted">{gap}</span>)])],
    [
      "Settings",
      stacked([
        model && (
          <>
            <b>model</b>: recorded as {code(model)}
          </>
        ),
        profile && code(profile),
      ]),
    ],
    ["Instructions", harnessId],
    ["Usage", countOf(trace.calls.length, "call")],
  ];
}
