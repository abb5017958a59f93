import type { AgentLaunch } from "../agent/session";
import { DEFAULTS } from "../evidence/limits";
import { probeFor } from "../runner/agent";
import type { Experiment } from "../runner/experiment";
import { lockExperiment } from "../runner/lock";
import { runComparison, type RunOptions } from "../runner/run";
import type { Project } from "../runner/project";
import type { OutputFlags, RunningFlags } from "./options";
import { progressOn } from "./progress";
import { report } from "./report";
import { refuseAskingWithoutTerminal, withTerminal } from "./terminal";

/** Hears the agent before it locks, so that bad input leaves no comparison behind. */
export async function lockAndExecute(
  project: Project,
  experiment: Experiment,
  flags: RunningFlags & OutputFlags,
  launch: AgentLaunch,
): Promise<void> {
  const { manifest } = experiment;
  const { permissions = manifest.runtime.permissions ?? DEFAULTS.permissions } = flags;
  const offer = await probeFor(manifest, launch);
  refuseAskingWithoutTerminal(permissions);
  const runtime = { ...manifest.runtime, permissions };
  const id = await lockExperiment(
    project,
    { ...experiment, manifest: { ...manifest, runtime } },
    { offer },
  );
  await execute(project, id, flags, { launch, offer });
}

/** Runs a locked comparison with live progress, and prints its result. */
export async function execute(
  project: Project,
  experimentId: string,
  flags: RunningFlags & OutputFlags,
  options: Pick<RunOptions, "launch" | "offer" | "trials" | "maxCostUsd">,
): Promise<void> {
  const { jobs, price: prices = {} } = flags;
  await withTerminal((control) =>
    runComparison(project, experimentId, {
      ...options,
      jobs,
      prices,
      control,
      onEvent: progressOn(control),
      onResult(comparison) {
        control.setStatus([]);
        report(comparison, flags);
      },
    }),
  );
}
