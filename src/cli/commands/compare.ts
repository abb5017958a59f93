import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { WORKING_TREE, type Draft, type HistoryChoice } from "../../evidence/draft";
import { DEFAULTS } from "../../evidence/limits";
import type { HistoryAdapter } from "../../history/adapter";
import { fileAdapter, historyAdapters } from "../../history/adapters";
import { InputError } from "../../platform/errors";
import { portableWithin } from "../../platform/paths";
import { experimentOf, pastRunOf, promptOf, refuseIncomplete } from "../../runner/draft";
import { readRequest, requestOf } from "../../runner/experiment";
import type { Project } from "../../runner/project";
import { lockAndExecute } from "../execute";
import * as flags from "../options";
import { currentProject } from "../project";
import { each, nonEmpty, positiveNumber, wholeNumber } from "../values";

interface CompareFlags
  extends flags.DesignFlags, flags.GradingFlags, flags.RunningFlags, flags.OutputFlags {
  prompt?: string;
  promptFile?: string;
  at?: string;
  earlyStop: boolean;
  maxCost?: number;
  setup?: string;
  copy?: string[];
  expectFile?: string[];
  reference?: string;
  replay?: string;
  turn?: number;
  historyCatalog?: string;
}

export function compareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("run one request under several variants, and compare them")
    .usage("[options] (--agent <name> | -- <agent command...>)")
    .optionsGroup("Request:")
    .addOption(new Option("--prompt <text>", "what the agent should do").conflicts("promptFile"))
    .option("--prompt-file <file>", "the same, from a file")
    .option("--setup <command>", "prepares each trial, as `npm ci` does", nonEmpty)
    .option(
      "--copy <glob>",
      "ignored files that trials need, such as .env; repeatable",
      each(nonEmpty),
    );
  flags
    .atOption(command)
    .optionsGroup("Reference:")
    .addOption(
      new Option(
        "--reference <file>",
        "a past session to show beside the runs; replayed if there is no prompt",
      ).conflicts("replay"),
    )
    .option("--replay <id>", "the same, by an id from `forkpoint history`")
    .option("--turn <n>", "the session's turn (default: 1)", wholeNumber(1))
    .option("--history-catalog <file>", "a checkpoint-history.v1 catalog to replay from");
  flags
    .designOptions(command)
    .option("--no-early-stop", "run every trial, even once the verdict is decided")
    .option("--max-cost <dollars>", "start no trial once this much is spent", positiveNumber());
  flags
    .gradingOptions(command)
    .option(
      "--expect-file <path>",
      "the files that a trial must change, and no others; repeatable",
      each(nonEmpty),
    );
  flags.outputOptions(flags.runningOptions(command)).action(compare);
}

async function compare(given: CompareFlags): Promise<void> {
  const { permissions = DEFAULTS.permissions } = given;
  const project = await currentProject();
  const launch = flags.launchFrom(given);
  const { history, reference } = await referenceFrom(project, given);
  const typed = given.promptFile ? await readRequest(given.promptFile) : undefined;
  const ownPrompt = given.prompt === undefined ? typed : Buffer.from(given.prompt);
  const past = ownPrompt ? undefined : await pastRunOf({ reference }, { history });
  const prompt = ownPrompt ?? (past && promptOf(past));
  if (!prompt) throw new InputError("There is no request. Give --prompt or --prompt-file.");

  // A session file shows a solution, so trials must not find it in the repository.
  const session =
    given.reference && portableWithin(project.repository.root, resolve(given.reference));
  const draft: Draft = {
    ...flags.designFrom(project, given),
    request: requestOf(prompt),
    // Only a replay starts where its session did.
    at: given.at ?? (ownPrompt && WORKING_TREE),
    reference,
    earlyStop: given.earlyStop,
    maxCostUsd: given.maxCost,
    permissions,
    setup: given.setup,
    copy: given.copy ?? [],
    leaveOut: session ? [session] : undefined,
    grading: flags.gradingFrom(project, given),
    expectedFiles: given.expectFile,
  };
  refuseIncomplete(draft);

  const experiment = await experimentOf(project, draft, { history, prompt });
  await lockAndExecute(project, experiment, given, launch);
}

async function referenceFrom(
  project: Project,
  { reference: file, replay, turn, historyCatalog: catalog }: CompareFlags,
): Promise<{ history?: HistoryAdapter[]; reference?: HistoryChoice }> {
  if (file) {
    const adapter = fileAdapter(project.repository, resolve(file));
    const [item] = await adapter.list();
    return {
      history: [adapter],
      reference: item && { adapterId: adapter.id, itemId: item.id, turn },
    };
  }
  if (!replay) return {};
  const [, adapterId, itemId] = /^([^:]+):(.+)$/.exec(replay) ?? [];
  if (!adapterId || !itemId)
    throw new InputError(`"${replay}" is no id from \`forkpoint history\`.`);
  return {
    history: historyAdapters({ ...project, catalog }),
    reference: { adapterId, itemId, turn },
  };
}
