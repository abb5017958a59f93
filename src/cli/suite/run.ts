// The commands that end in a suite's result: run, resume, merge and show.
import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { probeAgent } from "../../agent/probe";
import { DEFAULTS } from "../../evidence/limits";
import { InputError } from "../../platform/errors";
import type { Project } from "../../runner/project";
import { exportBundle, importBundle, suiteOfBundle } from "../../share/bundle";
import type { Listener } from "../../store/journal";
import { lockSuite } from "../../suite/lock";
import { mergeShards, type ShardFile } from "../../suite/merge";
import { runSuite, type SuiteRunOptions } from "../../suite/run";
import { comparisonsOf, readSuiteRun, saveSuiteRun, type Shard } from "../../suite/runs";
import * as flags from "../options";
import { tell } from "../output";
import { progressOn } from "../progress";
import { currentProject } from "../project";
import { refuseAskingWithoutTerminal, withTerminal, type Terminal } from "../terminal";
import { nonEmpty } from "../values";
import { RUN_ID_HELP, shard, SUITE_FILE_HELP, suitePathOf, suiteRunIdOf } from "./arguments";
import { reportSuite, type ReportFlags } from "./report";

interface ResumeFlags extends flags.RunningFlags, ReportFlags {
  out?: string;
}

interface RunFlags extends ResumeFlags, flags.DesignFlags {
  shard?: Shard;
}

export function suiteRunCommands(suite: Command): void {
  const running = suite
    .command("run")
    .description("run every task of a suite under each variant")
    .argument("[file]", SUITE_FILE_HELP)
    .addOption(
      new Option("--shard <i/n>", "run only this part of the tasks")
        .argParser(shard)
        .conflicts("failOn"),
    );
  sittingOptions(flags.designOptions(running)).action(run);

  const resuming = suite
    .command("resume")
    .description("run the trials of a suite run that are missing or were not judged")
    .argument("<id>", RUN_ID_HELP);
  sittingOptions(resuming).action(resume);

  const merging = suite
    .command("merge")
    .description("join the shards of one run, and give its verdict")
    .argument("<shards...>", "the file that each shard wrote");
  reportOptions(merging).action(merge);

  const showing = suite
    .command("show")
    .description("print a suite run's result")
    .argument("<id>", RUN_ID_HELP);
  reportOptions(showing).action(async (typed: string, given: ReportFlags) => {
    const project = await currentProject();
    await reportSuite(project, await suiteRunIdOf(project, typed), given);
  });
}

function sittingOptions(command: Command): Command {
  return reportOptions(flags.runningOptions(command)).option(
    "--out <file>",
    "write the evidence as a bundle (default for a shard: shard-I-of-N.forkpoint)",
    nonEmpty,
  );
}

function reportOptions(command: Command): Command {
  return flags
    .outputOptions(command)
    .option("--summary <file>", "append the result as Markdown", nonEmpty);
}

async function run(file: string | undefined, given: RunFlags): Promise<void> {
  const { permissions = DEFAULTS.permissions } = given;
  const project = await currentProject();
  const design = { ...flags.designFrom(project, given), permissions };
  const launch = flags.launchFrom(given);
  const offer = await probeAgent(launch, {});
  refuseAskingWithoutTerminal(permissions);
  const input = { path: suitePathOf(project, file), design, offer, shard: given.shard };
  const { runId, warnings = [] } = await withTerminal((control) =>
    lockSuite(project, input, control),
  );
  for (const warning of warnings) tell(`Warning: ${warning}`);
  await sit(project, runId, given, { launch, offer });
}

async function resume(typed: string, given: ResumeFlags): Promise<void> {
  const project = await currentProject();
  const runId = await suiteRunIdOf(project, typed);
  const [first] = await comparisonsOf(project.store, await readSuiteRun(project.store, runId));
  const permissions = first?.comparison.definition.permissions ?? "all";
  if (given.permissions && given.permissions !== permissions) {
    throw new InputError(
      `This run's permission policy is "${permissions}". Leave out --permissions.`,
    );
  }
  refuseAskingWithoutTerminal(permissions, "run the suite anew with --permissions all");
  await sit(project, runId, given, { launch: flags.launchFrom(given) });
}

async function sit(
  project: Project,
  runId: string,
  given: ResumeFlags,
  agent: Pick<SuiteRunOptions, "launch" | "offer">,
) {
  const { jobs, price: prices = {} } = given;
  tell(`Suite run ${runId}`);
  await withTerminal((control) =>
    runSuite(project, runId, { ...agent, jobs, prices, control, onEvent: progressByTask(control) }),
  );
  const suiteRun = await readSuiteRun(project.store, runId);
  const { shard: part, tasks } = suiteRun;
  const out = given.out ?? (part && `shard-${part.index}-of-${part.count}.forkpoint`);
  const bundle = out && resolve(out);
  if (bundle) {
    const ids = tasks.flatMap(({ experimentId }) => experimentId ?? []);
    for (const warning of await exportBundle(project, ids, bundle, suiteRun))
      tell(`Warning: ${warning}`);
    tell(`Wrote ${bundle}`);
  }
  await reportSuite(project, runId, given, { bundle });
}

/** Nothing is imported unless the shards fit together. */
async function merge(paths: [string, ...string[]], given: ReportFlags): Promise<void> {
  const project = await currentProject();
  const [first, ...rest] = paths;
  const merged = mergeShards([await readShard(first), ...(await Promise.all(rest.map(readShard)))]);
  for (const path of paths) await importBundle(project, resolve(path));
  await saveSuiteRun(project.store, merged);
  await reportSuite(project, merged.runId, given);
}

async function readShard(path: string): Promise<ShardFile> {
  const suiteRun = await suiteOfBundle(resolve(path));
  if (suiteRun) return { path, run: suiteRun };
  throw new InputError(`${path} holds no suite run. Give the files that --shard wrote.`);
}

/** A comparison's own progress under its task's name. What one request can detect does not apply. */
function progressByTask(terminal: Terminal): Listener {
  const status = new Map<string, string[]>();
  return (event, comparison) => {
    if (event.type === "started") return;
    const taskId = comparison.suite?.taskId ?? comparison.experimentId;
    const onProgress = (text: string) => terminal.onProgress(`${taskId}: ${text}`);
    const setStatus = (lines: string[]) => {
      status.set(
        taskId,
        lines.map((line) => `${line} (${taskId})`),
      );
      terminal.setStatus([...status.values()].flat());
    };
    progressOn({ ...terminal, onProgress, setStatus })(event, comparison);
  };
}
