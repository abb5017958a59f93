// One verdict for each contrast, and never one for the whole comparison.
import { useMemo } from "preact/hooks";
import type { ContrastResult } from "../../../src/evidence/compare-set";
import { stateOf, type Comparison } from "../../../src/evidence/comparison";
import { isDecisive } from "../../../src/evidence/ladder";
import type { Stop } from "../../../src/evidence/log";
import { outlookOf } from "../../../src/evidence/power";
import { progressOf } from "../../../src/protocol/looks";
import { LinkButton, Notice } from "../../controls";
import { VerdictCard } from "../../verdict-card";
import { stacked } from "../parts";
import type { Scene } from "../runs";
import { useView } from "../view";

const EARLY_ENDS: Partial<Record<Stop["reason"], string>> = {
  cancelled: "Cancelled",
  interrupted: "Interrupted",
  "cost-cap": "Stopped at the cost cap",
  unpriced: "Stopped, since the cost cap cannot be kept",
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
  const [, change] = useView();
  const { comparison, runs, set } = scene;
  const { status, treatment, lanes } = contrast;
  const [left = "", right = ""] = lanes;
  const isFocused = left === runs.left.id && right === runs.right.id;
  const isDescriptive = status === "descriptive";
  return (
    <VerdictCard
      {...contrast}
      about={treatment}
      action={
        !isFocused && (
          <LinkButton onClick={() => change({ pair: [left, right] })}>Show this pair</LinkButton>
        )
      }
      isOpen={stateOf(comparison) === "running" && !isDescriptive && !isDecisive(status)}
      isMinor={isDescriptive && set.contrasts.length > 1}
    />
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
