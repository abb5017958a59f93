// The commands that build a suite, and those that read and remove its runs.
import { relative } from "node:path";
import type { Command } from "commander";
import { countOf } from "../../evidence/phrases";
import { InputError } from "../../platform/errors";
import { titleOfTask } from "../../suite/file";
import { mineSuite, MINING_DEFAULTS } from "../../suite/mine";
import { deleteSuiteRun, listSuiteRuns, readSuiteRun } from "../../suite/runs";
import { saveAsTask } from "../../suite/save";
import * as flags from "../options";
import { plain, print, table, tell } from "../output";
import { currentProject, experimentIdOf, ID_HELP } from "../project";
import { withTerminal } from "../terminal";
import { each, nonEmpty, wholeNumber } from "../values";
import { suiteRunCommands } from "../suite/run";
import { RUN_ID_HELP, SUITE_FILE_HELP, suitePathOf, suiteRunIdOf } from "../suite/arguments";

interface MineFlags extends flags.GradingFlags, flags.OutputFlags {
  setup?: string;
  copy?: string[];
  tasks: number;
  commits: number;
  from?: string;
}

export function suiteCommands(program: Command): void {
  const suite = program.command("suite").description("compare variants over many tasks");

  const mining = suite
    .command("mine")
    .description("add recent commits whose tests fail before them and pass after")
    .argument("[file]", SUITE_FILE_HELP)
    .option("--tasks <n>", "stop after finding this many", wholeNumber(1), MINING_DEFAULTS.tasks)
    .option("--commits <n>", "look at this many at most", wholeNumber(1), MINING_DEFAULTS.commits)
    .option("--from <revision>", "the newest commit to look at (default: HEAD)", nonEmpty)
    .option("--setup <command>", "prepares each trial, as `npm ci` does", nonEmpty)
    .option("--copy <glob>", "ignored files that trials need; repeatable", each(nonEmpty));
  flags.gradingOptions(flags.jsonOption(mining)).action(mine);

  const adding = suite
    .command("add")
    .description("save a finished comparison as a task")
    .argument("<id>", ID_HELP)
    .argument("[file]", SUITE_FILE_HELP);
  flags.jsonOption(adding).action(add);

  suiteRunCommands(suite);
  flags.jsonOption(suite.command("list").description("list the runs of suites")).action(list);
  suite
    .command("delete")
    .description("delete a suite run with its comparisons")
    .argument("<id>", RUN_ID_HELP)
    .action(remove);
}

async function mine(file: string | undefined, given: MineFlags): Promise<void> {
  const { setup, copy, tasks, commits, from } = given;
  const project = await currentProject();
  const grading = flags.gradingFrom(project, given);
  if (grading.hidden)
    throw new InputError("Each commit has its own hidden tests. Leave out --hidden.");
  const isGiven = Object.values(grading).flat().some(Boolean);
  const path = suitePathOf(project, file);
  const input = {
    path,
    recipe: { setup, copy, grading: isGiven ? grading : undefined },
    tasks,
    commits,
    from,
  };
  const { suite, findings } = await withTerminal((control) => mineSuite(project, input, control));

  const added = findings.flatMap(({ taskId }) => taskId ?? []);
  const dropped = findings.filter(({ reason }) => reason);
  const rows = suite.tasks.map((task) => [task.id, task.commit?.slice(0, 7), titleOfTask(task)]);
  print(given, { file: path, tasks: suite.tasks, added, dropped }, () => [
    ...table(["Task", "Commit", "Request"], rows),
    `Added ${countOf(added.length, "task")} from ${countOf(findings.length, "commit")}.`,
    added.length > 0
      ? plain(`Edit the requests in ${relative(".", path)}: each must say all that its tests need.`)
      : "The lines above say why each commit was dropped.",
  ]);
}

async function add(typed: string, file: string | undefined, given: flags.OutputFlags) {
  const project = await currentProject();
  const path = suitePathOf(project, file);
  const task = await saveAsTask(project, await experimentIdOf(project, typed), path);
  print(given, { file: path, task }, () => [plain(`Added ${task.id} to ${relative(".", path)}.`)]);
}

async function list(given: flags.OutputFlags): Promise<void> {
  const { store } = await currentProject();
  const runs = await Promise.all((await listSuiteRuns(store)).map((id) => readSuiteRun(store, id)));
  const rows = runs.map(({ runId, name, tasks, shard }) => [
    runId,
    name,
    String(tasks.length),
    shard && `${shard.index}/${shard.count}`,
  ]);
  print(given, runs, () =>
    runs.length > 0 ? table(["Id", "Suite", "Tasks", "Shard"], rows) : ["No suite has run here."],
  );
}

async function remove(typed: string): Promise<void> {
  const project = await currentProject();
  const runId = await suiteRunIdOf(project, typed);
  await deleteSuiteRun(project, runId);
  tell(`Deleted ${runId}.`);
}
