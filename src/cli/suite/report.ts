// A suite run's result for the terminal: the verdicts, then the tasks with regressions first.
import { appendFile } from "node:fs/promises";
import { signed } from "../../evidence/phrases";
import { absenceOf, canResume, passesOf, type SuiteStanding } from "../../evidence/suite-standing";
import { InputError } from "../../platform/errors";
import type { Project } from "../../runner/project";
import { comparisonsOf, readSuiteRun } from "../../suite/runs";
import { standingOf } from "../../suite/standing";
import type { OutputFlags } from "../options";
import { colors, oneLine, plain, print, table } from "../output";
import { failOn, verdictLines } from "../report";

export interface ReportFlags extends OutputFlags {
  summary?: string;
}

export async function reportSuite(
  { store }: Project,
  runId: string,
  flags: ReportFlags,
  written: { bundle?: string } = {},
): Promise<void> {
  const run = await readSuiteRun(store, runId);
  const tasks = await comparisonsOf(store, run);
  const standing = standingOf(run, tasks);
  const absence = absenceOf(standing);
  if (absence && flags.failOn) throw new InputError(`--fail-on needs a verdict. ${absence}`);
  print(flags, { ...standing, ...written }, () => [
    "",
    ...standing.contrasts.flatMap(({ status, treatment, headline, notes }) =>
      verdictLines(status, treatment, [headline, ...notes]),
    ),
    ...gridLines(standing),
    "",
    ...remarksOn(standing).map(plain),
    colors.dim(`${runId} · ${oneLine(run.name, 60)}`),
  ]);
  if (flags.summary) {
    const { suiteMarkdownOf } = await import("../../share/markdown");
    await appendFile(flags.summary, `${absence ?? suiteMarkdownOf(run.name, tasks)}\n`);
  }
  failOn(flags, standing.contrasts);
}

function gridLines({ lanes, tasks }: SuiteStanding): string[] {
  const rows = tasks.map(({ taskId, cells, experimentId }) => [
    taskId,
    ...cells.map(
      ({ aggregate, change }) => passesOf(aggregate) + (change ? ` (${signed(change)})` : ""),
    ),
    experimentId,
  ]);
  const total = ["All tasks", ...lanes.map(({ aggregate }) => passesOf(aggregate))];
  const headings = ["Task", ...lanes.map(({ laneId }) => laneId), "Comparison"];
  return rows.length > 0 ? table(headings, [...rows, total]) : [];
}

function remarksOn(standing: SuiteStanding): string[] {
  const { runId, tasks, warnings } = standing;
  const resume = `\`forkpoint suite resume ${runId}\` runs what is missing.`;
  return [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...tasks.flatMap(({ taskId, problem }) =>
      problem ? `${taskId}: ${oneLine(problem, 400)}` : [],
    ),
    ...(canResume(standing) ? [resume] : []),
  ].concat(absenceOf(standing) ?? []);
}
