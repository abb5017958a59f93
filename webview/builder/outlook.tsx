// What the draft can conclude, what would spoil it, and what it will spend.
import { attributionOf } from "../../src/evidence/attribution";
import { freshLanes, type Definition, type ObservedLane } from "../../src/evidence/definition";
import { evaluateObservedLane, MISSING_WORDS } from "../../src/evidence/observed";
import { outlookOf } from "../../src/evidence/power";
import type { DraftPreview } from "../../src/evidence/preview";
import { Notice } from "../controls";

export function Outlook({ preview }: { preview?: DraftPreview }) {
  return (
    <aside aria-label="Before you run" tabIndex={0}>
      <div>
        <h2>Before you run</h2>
        {preview &&
          warningsOf(preview).map((warning) => (
            <Notice key={warning} kind="warning">
              {warning}
            </Notice>
          ))}
        {preview?.definition ? (
          <Prospects definition={preview.definition} />
        ) : (
          <p class="muted">Once the draft is complete, this says what it can conclude and spend.</p>
        )}
      </div>
    </aside>
  );
}

function Prospects({ definition }: { definition: Definition }) {
  // The notices already say why a pair of runs can get no verdict.
  const told = new Set(attributionsOf(definition).map(({ detail }) => detail));
  const sentences = outlookOf(definition).filter((sentence) => !told.has(sentence));
  const reference = definition.lanes.find((lane) => lane.origin === "observed");
  const copies = freshLanes(definition).reduce((sum, { trials }) => sum + trials, 0);
  const { materialization } = definition.checkpoint.preview;
  return (
    <>
      {reference && <Gaps definition={definition} lane={reference} />}
      {sentences.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      <p class="muted" title={`${materialization.label}: ${materialization.value}`}>
        {copies === 1 ? "One isolated copy is" : `Up to ${copies} isolated copies are`} created, and
        only on Run. Your own files do not change.
      </p>
    </>
  );
}

/** A pair of fresh runs that isolates no single axis comes first. */
export function warningsOf({ definition, warnings }: DraftPreview): string[] {
  const confounds = (definition ? attributionsOf(definition) : [])
    .filter((each) => each.mode === "descriptive" && each.reason !== "observed-lane-not-matched")
    .map(({ detail }) => detail);
  return [...new Set([...confounds, ...warnings])];
}

function attributionsOf(definition: Definition) {
  return definition.contrasts.map(({ lanes }) => attributionOf(definition, lanes));
}

function Gaps({ definition, lane }: { definition: Definition; lane: ObservedLane }) {
  const { missing } = evaluateObservedLane(definition, lane);
  return (
    <section aria-label="Gaps of the Reference">
      <Notice kind="info">The Reference is context only.</Notice>
      <ul class="gaps hint">
        {[...missing.map((fact) => MISSING_WORDS[fact]), ...lane.gaps].map((gap) => (
          <li key={gap}>{gap}</li>
        ))}
      </ul>
    </section>
  );
}
