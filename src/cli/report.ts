// A comparison's result for the terminal: the answer first, then each run, then each trial.
import prettyMs from "pretty-ms";
import { describeLane } from "../evidence/attribution";
import { compareSetOf, STATUS_WORDS, type CompareSet, type Status } from "../evidence/compare-set";
import { countedAttempts, stateOf, type Comparison } from "../evidence/comparison";
import { CLASSIFICATION_WORDS, endingOf } from "../evidence/outcome";
import { countOf, dollars, percent } from "../evidence/phrases";
import type { OutputFlags } from "./options";
import { colors, EXIT, oneLine, plain, print, table } from "./output";

export function report(comparison: Comparison, flags: OutputFlags): void {
  const set = compareSetOf(comparison);
  const { definition, stop, warnings } = comparison;
  const { revision } = definition.checkpoint.preview;
  print(flags, { ...set, state: stateOf(comparison), stop, warnings }, () => [
    "",
    ...set.contrasts.flatMap(({ status, treatment, headline, notes }) =>
      verdictLines(status, treatment, [headline, ...notes]),
    ),
    ...runTable(comparison, set),
    "",
    ...trialTable(set),
    "",
    ...remarksOn(comparison).map(plain),
    colors.dim(
      `${set.experimentId} · ${oneLine(revision.value, 60)} · ${oneLine(definition.request, 60)}`,
    ),
  ]);
  failOn(flags, set.contrasts);
}

export function verdictLines(status: Status, subject: string, sentences: string[]): string[] {
  const paint =
    status === "accept" ? colors.green : status === "reject" ? colors.red : colors.yellow;
  const heading = `${colors.bold(paint(STATUS_WORDS[status]))}  ${oneLine(subject, 120)}`;
  return [heading, ...sentences.map((sentence) => `  ${plain(sentence)}`), ""];
}

export function failOn(
  { failOn: failing = [] }: OutputFlags,
  verdicts: { status: Status }[],
): void {
  if (verdicts.some(({ status }) => failing.includes(status))) process.exitCode = EXIT.failOn;
}

function runTable({ definition }: Comparison, { lanes }: CompareSet): string[] {
  const rows = lanes.map(({ laneId, aggregate }) => {
    const {
      passedTrials,
      judgedTrials,
      passRateInterval,
      infrastructureErrors,
      costSource,
      passAtK,
    } = aggregate;
    const cost = (amount: number) =>
      dollars(amount) + (costSource === "computed" ? " (computed)" : "");
    return [
      laneId,
      describeLane(definition, laneId),
      judgedTrials > 0 ? `${passedTrials}/${judgedTrials}` : undefined,
      shown(passRateInterval, ({ low, high }) => `${percent(low)} to ${percent(high)}`),
      shown(passAtK[2], percent),
      infrastructureErrors > 0 ? String(infrastructureErrors) : undefined,
      shown(aggregate.meanDurationMs, prettyMs),
      shown(aggregate.meanTokens, whole),
      shown(aggregate.costPerCompletedTrialUsd, cost),
      shown(aggregate.costPerPassedTrialUsd, cost),
    ];
  });
  const outcomes = ["Passed", "95% interval", "pass@3", "Not judged"];
  return table(["Run", "Variant", ...outcomes, "Time", "Tokens", "Cost", "Cost per pass"], rows);
}

function trialTable({ trials }: CompareSet): string[] {
  const rows = trials.map(
    ({
      laneId,
      trial,
      classification,
      cause,
      manual,
      grade,
      metrics,
      durationMs,
      changedFiles,
    }) => {
      const failed = grade?.checks.filter(({ passed }) => !passed).map(({ id }) => id) ?? [];
      const remarks = [
        manual && "manual",
        cause,
        failed.length > 0 && `failed ${failed.join(", ")}`,
        grade?.protectedEdits?.length && `edited protected ${grade.protectedEdits.join(", ")}`,
        metrics.outsideCalls && `${countOf(metrics.outsideCalls, "call")} outside the trial`,
      ];
      return [
        `${laneId} ${trial}`,
        CLASSIFICATION_WORDS[classification],
        shown(durationMs, prettyMs),
        shown(metrics.calls, whole),
        String(changedFiles.length),
        remarks.filter(Boolean).join("; "),
      ];
    },
  );
  return table(["Trial", "Outcome", "Time", "Calls", "Files", "Remarks"], rows);
}

function remarksOn(comparison: Comparison): string[] {
  const { experimentId, stop, warnings } = comparison;
  const state = stateOf(comparison);
  const kept = countedAttempts(comparison).filter(({ keptAt }) => keptAt);
  const resume = `\`forkpoint resume ${experimentId}\` runs what is missing.`;
  return [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...kept.map(
      (attempt) => `${attempt.laneId}, trial ${attempt.trial}: ${endingOf(attempt).detail ?? ""}`,
    ),
    ...(stop?.detail ? [stop.detail] : []),
    ...(stop?.reason === "decided" ? ["It stopped early, since more trials were not needed."] : []),
    ...(state === "running" ? ["It is still running."] : []),
    ...(state === "running" || state === "finished"
      ? []
      : [`This comparison is ${state}. ${resume}`]),
  ];
}

/** A figure that was not recorded leaves its cell empty. */
function shown<Value>(
  value: Value | undefined,
  format: (value: Value) => string,
): string | undefined {
  return value === undefined ? undefined : format(value);
}

function whole(value: number): string {
  return Math.round(value).toLocaleString("en");
}
