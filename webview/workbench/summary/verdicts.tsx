// One verdict for each contrast, and never one for the whole comparison.
import { useMemo } from "preact/hooks";
import { describeLane } from "../../../src/evidence/attribution";
import { STATUS_WORDS, type ContrastResult } from "../../../src/evidence/compare-set";
import { stateOf, type Comparison } from "../../../src/evidence/comparison";
import type { Stop } from "../../../src/evidence/log";
import { outlookOf } from "../../../src/evidence/power";
import { progressOf, STATUS_LOOKS } from "../../../src/protocol/looks";
import { Notice } from "../../controls";
import { Labelled, stacked, StatusLabel } from "../parts";
import type { Scene } from "../runs";

const EARLY_ENDS: Partial<Record<Stop["reason"], string>> = {
  cancelled: "Cancelled",
  interrupted: "Interrupted",
  "cost-cap": "Stopped at the cost cap",
  failing: "Stopped",
  error: "Stopped by an error",
};

export function Verdicts({ scene }: { scene: Scene }) {
  const { comparison, set } = scene;
  const { stop, warnings } = comparison;
  const state = stateOf(comparison);
  const earlyEnd = stop && EARLY_ENDS[stop.reason];
  const isDescriptive = ({ status }: ContrastResult) => Number(status === "descriptive");
  const contrasts = set.contrasts.toSorted((a, b) => isDescriptive(a) - isDescriptive(b));
  return (
    <section class="verdicts" aria-label="Verdicts">
      {state === "locked" ? (
        <Outlook comparison={comparison} />
      ) : (
        contrasts.map((contrast) => <Verdict key={contrast.id} scene={scene} contrast={contrast} />)
      )}
      {earlyEnd && (
        <Notice kind={state === "stopped" && stop.reason !== "cost-cap" ? "error" : "warning"}>
          {earlyEnd} after {progressOf(comparison)}. {stop.detail} Resume runs what is missing.
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
    </section>
  );
}

function Verdict({ scene, contrast }: { scene: Scene; contrast: ContrastResult }) {
  const { comparison, runs, set } = scene;
  const { status, headline, notes, treatment, lanes } = contrast;
  const isOpen =
    stateOf(comparison) === "running" &&
    (status === "insufficient_evidence" || status === "infrastructure_error");
  // The sentence speaks of the contrast's own Baseline and Candidate, whatever is in focus.
  const candidate = lanes[1] && describeLane(comparison.definition, lanes[1]);
  const isFocused = lanes[0] === runs.left.id && lanes[1] === runs.right.id;
  const needsKey = status !== "descriptive" && !isFocused;
  const isMinor = status === "descriptive" && set.contrasts.length > 1;
  return (
    <article
      class="verdict"
      data-tone={isOpen ? undefined : STATUS_LOOKS[status].tone}
      data-minor={isMinor ? "" : undefined}
    >
      <p class="verdict-head">
        {isOpen ? (
          <Labelled look={{ icon: "loading" }}>
            <b>So far</b>
          </Labelled>
        ) : (
          <StatusLabel status={status} />
        )}
        <span class="muted">
          {treatment}
          {needsKey && ` · the Candidate here is ${candidate ?? ""}`}
        </span>
      </p>
      <h2>{isOpen ? headline : headline.replace(`${STATUS_WORDS[status]}: the`, "The")}</h2>
      {notes.length > 0 && <p class="muted">{notes.join(" ")}</p>}
    </article>
  );
}

function Outlook({ comparison: { definition } }: { comparison: Comparison }) {
  const outlook = useMemo(() => outlookOf(definition), [definition]);
  return (
    <article class="verdict">
      <h2>Nothing has run yet.</h2>
      <div class="muted">{stacked(outlook)}</div>
    </article>
  );
}
