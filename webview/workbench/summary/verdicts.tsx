// One verdict for each contrast, and never one for the whole comparison.
import { useMemo } from "preact/hooks";
import { describeLane } from "../../../src/evidence/attribution";
import { STATUS_WORDS, type ContrastResult } from "../../../src/evidence/compare-set";
import { stateOf, type Comparison } from "../../../src/evidence/comparison";
import { isDecisive } from "../../../src/evidence/ladder";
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
          {earlyEnd} after {progressOf(comparison)}. {stop.detail}
          {!comparison.imported && " Resume runs what is missing."}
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
  const { status, treatment, lanes } = contrast;
  const isDescriptive = status === "descriptive";
  // The sentence speaks of the contrast's own Baseline and Candidate, whatever is in focus.
  const isFocused = lanes[0] === runs.left.id && lanes[1] === runs.right.id;
  const candidate = !isFocused && !isDescriptive && lanes[1];
  const key = candidate
    ? ` · the Candidate here is ${describeLane(comparison.definition, candidate)}`
    : "";
  return (
    <VerdictCard
      {...contrast}
      about={treatment + key}
      isOpen={stateOf(comparison) === "running" && !isDescriptive && !isDecisive(status)}
      isMinor={isDescriptive && set.contrasts.length > 1}
    />
  );
}

interface VerdictCardProps extends Pick<ContrastResult, "status" | "headline" | "notes"> {
  about: string;
  /** Trials are still coming in. */
  isOpen?: boolean;
  isMinor?: boolean;
}

export function VerdictCard({ status, headline, notes, about, isOpen, isMinor }: VerdictCardProps) {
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
        <span class="muted">{about}</span>
      </p>
      <h2>{isOpen ? headline : withoutOpening(headline, `${STATUS_WORDS[status]}: `)}</h2>
      {notes.length > 0 && <p class="muted">{notes.join(" ")}</p>}
    </article>
  );
}

/** The status stands just above the sentence, so the sentence need not repeat it. */
function withoutOpening(sentence: string, opening: string): string {
  if (!sentence.startsWith(opening)) return sentence;
  return sentence.charAt(opening.length).toUpperCase() + sentence.slice(opening.length + 1);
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
