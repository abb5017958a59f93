import { resolve } from "node:path";
import type { Command } from "commander";
import { launchOf, PRESETS } from "../../agent/presets";
import { DEMO_AGENT_NAME, demoLaunch } from "../../demo/demo";
import type { Host } from "../../evidence/definition";
import { LIMITS } from "../../evidence/limits";
import { InputError } from "../../platform/errors";
import { loadExperiment } from "../../runner/experiment";
import { readComparison } from "../../store/comparisons";
import { execute, lockAndExecute } from "../execute";
import {
  launchFrom,
  outputOptions,
  runningOptions,
  type OutputFlags,
  type RunningFlags,
} from "../options";
import { currentProject, experimentIdOf, ID_HELP } from "../project";
import { refuseAskingWithoutTerminal } from "../terminal";
import { positiveNumber, wholeNumber } from "../values";

type RunFlags = RunningFlags & OutputFlags;

export function runCommands(program: Command): void {
  const run = program
    .command("run")
    .description("run a comparison from a manifest")
    .argument("<manifest>", "a harness-experiment.v1 file");
  outputOptions(runningOptions(run)).action(runManifest);

  const resume = program
    .command("resume")
    .description("run the trials that are missing or were not judged, or run more")
    .argument("<id>", ID_HELP)
    .option(
      "--trials <n>",
      "extend each run to this many trials in all",
      wholeNumber(1, LIMITS.trials),
    )
    .option("--max-cost <dollars>", "a new cap on cost", positiveNumber());
  outputOptions(runningOptions(resume)).action(resumeComparison);
}

async function runManifest(path: string, flags: RunFlags): Promise<void> {
  const project = await currentProject();
  const experiment = await loadExperiment(project, resolve(path));
  await lockAndExecute(
    project,
    experiment,
    flags,
    launchFrom(flags, impliedLaunch(experiment.manifest.runtime.host)),
  );
}

async function resumeComparison(
  typed: string,
  flags: RunFlags & { trials?: number; maxCost?: number },
): Promise<void> {
  const project = await currentProject();
  const id = await experimentIdOf(project, typed);
  const { definition, agent } = await readComparison(project.store, id);
  const { permissions, host } = definition;
  if (flags.permissions && flags.permissions !== permissions) {
    throw new InputError(
      `This comparison runs under the permission policy "${permissions}", and all its trials must. ` +
        "Leave out --permissions, or start a new comparison.",
    );
  }
  refuseAskingWithoutTerminal(permissions, "start a new comparison with --permissions all");
  const launch = launchFrom(flags, impliedLaunch(host, agent?.name));
  await execute(project, id, flags, { launch, trials: flags.trials, maxCostUsd: flags.maxCost });
}

function impliedLaunch(host: Host, agentName?: string) {
  if (agentName === DEMO_AGENT_NAME) return demoLaunch();
  const preset = PRESETS.find(({ id, reportedName }) => id === host || reportedName === agentName);
  return preset && launchOf(preset.id);
}
