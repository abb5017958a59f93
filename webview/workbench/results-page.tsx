// A frozen result from another tool: its verdict as recorded, beside ours on the same trials.
import { useMemo } from "preact/hooks";
import type { Aggregate } from "../../src/evidence/aggregate";
import { reviewFrozenResult, type FrozenResult } from "../../src/evidence/frozen-result";
import { CLASSIFICATION_WORDS } from "../../src/evidence/outcome";
import { dollars } from "../../src/evidence/phrases";
import { OUTCOME_LOOKS } from "../../src/protocol/looks";
import { Notice } from "../controls";
import { VerdictCard } from "../verdict-card";
import { duration, recorded } from "./measures";
import { code, Facts, Labelled, Section, stacked } from "./parts";

const ROLES = { baseline: "Baseline", candidate: "Candidate" };

export function ResultsPage({ result }: { result: FrozenResult }) {
  const review = useMemo(() => reviewFrozenResult(result), [result]);
  const { ours, aggregates } = review;
  return (
    <main class="sheet" tabIndex={0}>
      {review.edited && (
        <Notice kind="warning">
          <b>This file was edited:</b> its figures do not follow from its trials.
          {stacked(review.mismatches)}
        </Notice>
      )}
      <section class="multiples" aria-label="Verdicts">
        <VerdictCard
          status={review.recorded.status}
          about="as recorded"
          headline={review.recorded.reason}
          notes={[]}
        />
        <VerdictCard {...ours} about="by Forkpoint's rule, on the same trials" />
      </section>
      <Section title="Runs" note="recomputed from the trials">
        <Facts
          facts={[
            ["What differs", result.treatmentAxis],
            [ROLES.baseline, figuresOf(aggregates.baseline)],
            [ROLES.candidate, figuresOf(aggregates.candidate)],
          ]}
        />
      </Section>
      <Section title="Trials">
        <div class="overflow" tabIndex={0}>
          <table class="files">
            <thead>
              <tr>
                {[
                  "Trial",
                  "Instructions",
                  "Outcome",
                  "Score",
                  "Failed checks",
                  "Files changed",
                  "Time",
                  "Cost",
                ].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>{result.trials.map(rowOf)}</tbody>
          </table>
        </div>
      </Section>
    </main>
  );
}

function figuresOf({ passedTrials, judgedTrials, meanScore, totalCostUsd }: Aggregate): string {
  return [
    `${passedTrials} of ${judgedTrials} passed`,
    meanScore !== undefined && `mean score ${Math.round(meanScore)}`,
    totalCostUsd !== undefined && `${dollars(totalCostUsd)} in all`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function rowOf(row: FrozenResult["trials"][number], place: number) {
  const { classification, grade } = row;
  const failed = grade?.checks.filter(({ passed }) => !passed) ?? [];
  return (
    <tr key={place}>
      <th scope="row">
        {ROLES[row.variant]}, trial {row.trial}
      </th>
      <td>{row.harnessId}</td>
      <td>
        <Labelled look={OUTCOME_LOOKS[classification]}>
          {CLASSIFICATION_WORDS[classification]}
        </Labelled>
      </td>
      <td>{recorded(grade?.score, String)}</td>
      <td title={failed.map(({ id, detail }) => `${id}: ${detail}`).join("\n")}>
        {failed.map(({ id }) => id).join(", ")}
      </td>
      <td>{stacked(row.changedFiles.map(code))}</td>
      <td>{recorded(row.durationMs, duration)}</td>
      <td>{recorded(row.metrics?.costUsd, dollars)}</td>
    </tr>
  );
}
