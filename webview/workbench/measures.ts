// The figures that a trial may have recorded, and how each reads.
import prettyMilliseconds from "pretty-ms";
import type { Aggregate } from "../../src/evidence/aggregate";
import { dollars } from "../../src/evidence/phrases";
import type { Trial } from "../../src/evidence/trials";

export interface Measure {
  title: string;
  of: (trial: Trial) => number | undefined;
  meanOf: (aggregate: Aggregate) => number | undefined;
  format: (value: number) => string;
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function duration(milliseconds: number): string {
  return prettyMilliseconds(milliseconds, { secondsDecimalDigits: milliseconds < 60_000 ? 1 : 0 });
}

/** A figure that was not recorded is a dash, never a zero. */
export function recorded(value: number | undefined, format: (value: number) => string): string {
  return value === undefined ? "–" : format(value);
}

export const MEASURES: Measure[] = [
  {
    title: "Time",
    of: ({ durationMs }) => durationMs,
    meanOf: ({ meanDurationMs }) => meanDurationMs,
    format: duration,
  },
  {
    title: "Tokens",
    of: ({ metrics }) => metrics.totalTokens,
    meanOf: ({ meanTokens }) => meanTokens,
    format: (tokens) => COMPACT.format(tokens),
  },
  {
    title: "Cost",
    of: ({ metrics }) => metrics.costUsd,
    meanOf: ({ costPerCompletedTrialUsd }) => costPerCompletedTrialUsd,
    format: dollars,
  },
  {
    title: "Calls",
    of: ({ metrics }) => metrics.calls,
    meanOf: ({ meanCalls }) => meanCalls,
    format: (calls) => COMPACT.format(calls),
  },
];
