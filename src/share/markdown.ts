// A comparison or a suite as Markdown for a pull request. Users' and agents' text is always code,
// the one place where a forge makes no mention, link or HTML of it.
import type { PhrasingContent, RootContent } from "mdast";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { toMarkdown } from "mdast-util-to-markdown";
import prettyMs from "pretty-ms";
import type { Aggregate } from "../evidence/aggregate";
import { describeLane } from "../evidence/attribution";
import { roleOf } from "../evidence/comparability";
import { compareSetOf, STATUS_WORDS } from "../evidence/compare-set";
import { stateOf, type Comparison } from "../evidence/comparison";
import type { Conclusion } from "../evidence/conclusion";
import { CLASSIFICATION_WORDS } from "../evidence/outcome";
import { countOf, dollars, percent, signed } from "../evidence/phrases";
import { passesOf } from "../evidence/suite-standing";
import { suiteVerdictOf, type SuiteTask } from "../evidence/suite-verdict";
import type { TrialRow } from "../evidence/trials";
import { scrubber, type Scrub } from "./scrub";

/** A string is our own wording. */
type Phrase = string | PhrasingContent;
type Cell = Phrase | undefined;

export function markdownOf(comparison: Comparison, scrub: Scrub = scrubber()): string {
  const { definition, experimentId, agent, warnings } = comparison;
  const { contrasts, lanes, trials } = compareSetOf(comparison);
  const { revision } = definition.checkpoint.preview;
  const quote = quoter(scrub);
  const state = stateOf(comparison);
  const runs = lanes.map(({ laneId, aggregate }) => [
    roleOf(definition, laneId),
    quote(describeLane(definition, laneId)),
    ...figuresOf(aggregate),
  ]);
  const facts: Phrase[][] = [
    ["Checkpoint: ", quote(revision.value)],
    ...(agent ? [["Agent: ", quote([agent.title, agent.version].join(" "))]] : []),
    ...(definition.grader?.commands ?? []).map((command) => ["Check: ", quote(command)]),
    ...warnings.map((warning) => ["Warning: ", quote(warning)]),
    ["Comparison: ", quote(experimentId), state === "finished" ? "" : ` (${state})`],
  ];
  return render([
    heading(2, "Forkpoint comparison"),
    ...contrasts.flatMap((contrast) => verdictBlocks(contrast, quote(contrast.treatment))),
    ...table(["Run", "Variant", ...FIGURES], runs),
    heading(3, "Request"),
    { type: "code", lang: "text", value: printable(scrub(definition.request)) },
    list(facts),
    { type: "html", value: "<details><summary>Trials</summary>" },
    ...table(
      ["Run", "Trial", "Outcome", "Score", "Time", "Cost", "Changed files"],
      trials.map((trial) => trialCells(trial, quote)),
    ),
    { type: "html", value: "</details>" },
  ]);
}

/** Takes every task of the suite, since a verdict on some of them would not keep its guarantee. */
export function suiteMarkdownOf(name: string, tasks: readonly SuiteTask[]): string {
  const { contrasts, lanes, grid } = suiteVerdictOf(tasks);
  const quote = quoter(scrubber());
  const totals = lanes.map(({ label, aggregate }) => [quote(label), ...figuresOf(aggregate)]);
  const rows = grid.map(({ taskId, cells }) => [
    quote(taskId),
    ...cells.map(
      ({ aggregate, change }) => passesOf(aggregate) + (change ? ` (${signed(change)})` : ""),
    ),
  ]);
  return render([
    heading(2, "Forkpoint suite ", quote(name)),
    ...contrasts.flatMap((contrast) => verdictBlocks(contrast, quote(contrast.treatment))),
    ...table(["Variant", ...FIGURES], totals),
    heading(3, `${countOf(grid.length, "task")}, regressions first`),
    ...table(["Task", ...lanes.map(({ label }) => quote(label))], rows),
  ]);
}

function verdictBlocks({ status, headline, notes }: Conclusion, treatment: Phrase): RootContent[] {
  return [
    heading(3, `${STATUS_WORDS[status]}: `, treatment),
    { type: "paragraph", children: phrasing([headline]) },
    ...(notes.length > 0 ? [list(notes.map((note) => [note]))] : []),
  ];
}

const FIGURES = ["Trials", "Pass rate (95%)", "Score", "Time", "Tokens", "Cost", "Cost per pass"];

function figuresOf(aggregate: Aggregate): Cell[] {
  const { passRateInterval: interval, judgedTrials, completedTrials, costSource } = aggregate;
  const cost = (amount: number) =>
    dollars(amount) + (costSource === "computed" ? " (computed)" : "");
  return [
    judgedTrials === 0 && completedTrials > 0 ? `${completedTrials} ungraded` : passesOf(aggregate),
    interval && `${percent(interval.low)} to ${percent(interval.high)}`,
    shown(aggregate.meanScore, whole),
    shown(aggregate.meanDurationMs, prettyMs),
    shown(aggregate.meanTokens, whole),
    shown(aggregate.costPerCompletedTrialUsd, cost),
    shown(aggregate.costPerPassedTrialUsd, cost),
  ];
}

const FILES_SHOWN = 3;

function trialCells(row: TrialRow, quote: (text: string) => Phrase): Cell[] {
  const { changedFiles, cause, manual } = row;
  const remark = manual ? "manual" : cause;
  const hidden = changedFiles.length - FILES_SHOWN;
  const files = changedFiles.slice(0, FILES_SHOWN).join(", ") + (hidden > 0 ? `, +${hidden}` : "");
  return [
    quote(row.laneId),
    String(row.trial),
    CLASSIFICATION_WORDS[row.classification] + (remark ? ` (${remark})` : ""),
    shown(row.score, whole),
    shown(row.durationMs, prettyMs),
    shown(row.metrics.costUsd, dollars),
    files && quote(files),
  ];
}

function shown(figure: number | undefined, format: (figure: number) => string): Cell {
  return figure === undefined ? undefined : format(figure);
}

function whole(figure: number): string {
  return Math.round(figure).toLocaleString("en");
}

function quoter(scrub: Scrub): (text: string) => Phrase {
  return (text) => {
    const line = printable(scrub(text)).replace(/\s+/g, " ").trim();
    // Parsers disagree on whether a pipe after a backslash ends a table's cell.
    return line && { type: "inlineCode", value: line.replaceAll("\\|", "\\\u200b|") };
  };
}

function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, " ");
}

/** Leaves out each column that holds nothing below its heading. */
function table(headings: Phrase[], rows: Cell[][]): RootContent[] {
  const isUsed = (_: Cell, column: number) => rows.some((row) => row[column]);
  const children = [headings, ...rows].map((row) => ({
    type: "tableRow" as const,
    children: row
      .filter(isUsed)
      .map((cell = "") => ({ type: "tableCell" as const, children: phrasing([cell]) })),
  }));
  return rows.length > 0 ? [{ type: "table", children }] : [];
}

function list(items: Phrase[][]): RootContent {
  const children = items.map((item) => ({
    type: "listItem" as const,
    children: [{ type: "paragraph" as const, children: phrasing(item) }],
  }));
  return { type: "list", spread: false, children };
}

function heading(depth: 2 | 3, ...phrases: Phrase[]): RootContent {
  return { type: "heading", depth, children: phrasing(phrases) };
}

function phrasing(phrases: Phrase[]): PhrasingContent[] {
  return phrases.map((value) => (typeof value === "string" ? { type: "text", value } : value));
}

function render(children: RootContent[]): string {
  return toMarkdown(
    { type: "root", children },
    { bullet: "-", extensions: [gfmTableToMarkdown()] },
  );
}
