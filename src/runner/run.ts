// Runs a locked comparison, or the part of it that is still missing.
import pLimit, { type LimitFunction } from "p-limit";
import type { AgentLaunch } from "../agent/session";
import type { Attempt, Comparison } from "../evidence/comparison";
import { LIMITS } from "../evidence/limits";
import type { Stop } from "../evidence/log";
import type { AgentOffer, Prices } from "../evidence/report";
import { isDecided } from "../evidence/verdict";
import { digestOfValue } from "../platform/digest";
import { InputError, messageOf } from "../platform/errors";
import type { Journal, Listener } from "../store/journal";
import { admit } from "./admission";
import { probeFor } from "./agent";
import type { Control } from "./control";
import { inCustody, type Custody } from "./custody";
import { reopenExperiment } from "./experiment";
import { gradeCheckpoint, type Examiner } from "./grading";
import { openLab, SetupError } from "./lab";
import type { Project } from "./project";
import { pendingSlots, reasonToStop, type Slot } from "./schedule";
import type { Sitting } from "./sitting";
import { runTrial } from "./trial";

export interface RunOptions {
  launch: AgentLaunch;
  /** What the agent answered to a probe that was just made. Without it, the agent is probed here. */
  offer?: AgentOffer;
  prices: Prices;
  jobs: number;
  control: Control;
  /** Extends every run to this many trials. */
  trials?: number;
  /** Replaces the cap on cost. */
  maxCostUsd?: number;
  /** A job limit that several comparisons share, in place of `jobs`. */
  slots?: LimitFunction;
  /** Picks the rounds that this process runs. */
  only?: (trial: number) => boolean;
  onEvent?: Listener;
  /** Hears of the result before the checkouts are removed, which is slow in a large repository. */
  onResult?: (comparison: Comparison) => void;
}

export function runComparison(
  project: Project,
  experimentId: string,
  options: RunOptions,
): Promise<Comparison> {
  const work = async (custody: Custody) => {
    await sit(project, custody, options);
    options.onResult?.(custody.journal.comparison);
    return custody.journal.comparison;
  };
  return inCustody(project, experimentId, work, options.onEvent);
}

async function sit(
  project: Project,
  { journal, openScratch }: Custody,
  options: RunOptions,
): Promise<void> {
  const { launch, prices, control, only = () => true } = options;
  const { signal } = control;
  const experiment = await reopenExperiment(project, journal.comparison);
  const offer = options.offer ?? (await probeFor(experiment.manifest, launch, signal));
  refuseOtherAgent(journal.comparison, offer);
  const warnings = await admit(experiment, journal.comparison.definition, offer);
  extend(journal, options);
  const scratch = await openScratch();
  recordStart(journal, offer, options.jobs, warnings);

  const work = async (): Promise<Stop> => {
    const slots = pendingSlots(journal.comparison).filter(({ trial }) => only(trial));
    if (slots.length === 0) return { reason: "completed" };
    const lab = await openLab(project, experiment, { scratch, signal, agentEnv: launch.env });
    const { grader } = experiment;
    const examiner = grader && { store: project.store, journal, lab, grader };
    const checkpointGraded = checkpointGrading(examiner, control);
    const sitting = {
      project,
      experiment,
      journal,
      lab,
      launch,
      prices,
      control,
      checkpointGraded,
    };
    return runSlots(sitting, slots, options.slots ?? pLimit(options.jobs));
  };
  const stop = await work().catch((error: unknown): Stop => {
    if (signal.aborted) return { reason: "cancelled" };
    journal.append({ type: "stopped", reason: "error", detail: messageOf(error) });
    throw error;
  });
  journal.append({ type: "stopped", ...stop });
}

/** Trials that have started always finish: their agent runs are already paid for. */
async function runSlots(sitting: Sitting, slots: Slot[], limit: LimitFunction): Promise<Stop> {
  const { journal, control } = sitting;
  await limit(sitting.checkpointGraded).catch((error: unknown) => {
    // A failed setup is for each trial to report, as its reason for not being judged.
    if (!(error instanceof SetupError)) throw error;
  });

  const finished: Attempt[] = [];
  const errors: unknown[] = [];
  let halt: Stop | undefined;
  let ending: Stop = { reason: "completed" };
  const run = async (slot: Slot) => {
    if (halt || control.signal.aborted || errors.length > 0) return;
    if (isDecided(journal.comparison, slot.lane.id)) ending = { reason: "decided" };
    else if (!(halt = reasonToStop(journal.comparison, finished))) {
      await runTrial(sitting, slot).then(
        (attempt) => finished.push(attempt),
        (error: unknown) => errors.push(error),
      );
    }
  };
  await Promise.all(slots.map((slot) => limit(run, slot)));
  if (errors.length > 0) throw errors[0];
  return control.signal.aborted ? { reason: "cancelled" } : (halt ?? ending);
}

/** Grades the checkpoint once. After a failure, the next caller tries again. */
function checkpointGrading(
  examiner: Examiner | undefined,
  { onProgress }: Control,
): () => Promise<void> {
  const inTurn = pLimit(1);
  return () =>
    inTurn(async () => {
      if (!examiner) return;
      if (examiner.journal.comparison.checkpointGrades[examiner.grader.summary.contractHash])
        return;
      onProgress("Running the checks on the untouched checkpoint");
      await gradeCheckpoint(examiner);
    });
}

function refuseOtherAgent({ agent }: Comparison, offer: AgentOffer): void {
  if (!agent || agent.name === offer.name) return;
  throw new InputError(
    `This comparison was started with ${agent.title}, and the chosen agent is ${offer.title}. ` +
      `Choose ${agent.title} to go on, or start a new comparison.`,
  );
}

function extend(journal: Journal, { trials, maxCostUsd }: RunOptions): void {
  if (trials === undefined && maxCostUsd === undefined) return;
  if (
    trials !== undefined &&
    !(Number.isInteger(trials) && trials >= 1 && trials <= LIMITS.trials)
  ) {
    throw new InputError(`A run can have 1 to ${LIMITS.trials} trials in all, not ${trials}.`);
  }
  if (trials !== undefined && journal.comparison.suite) {
    throw new InputError(
      "A suite's verdict rests on the number of trials fixed when it started, so its tasks " +
        "cannot be extended. Run the suite again with more trials.",
    );
  }
  journal.append({ type: "extended", trials: trials ?? 1, maxCostUsd });
}

function recordStart(journal: Journal, offer: AgentOffer, jobs: number, advice: string[]): void {
  const { definition, agent: earlier, warnings: standing } = journal.comparison;
  const { setup, copy, permissions } = definition;
  const { name, version } = offer;
  const warnings = new Set([...standing, ...advice]);
  if (earlier && earlier.version !== version) {
    const versions = `${earlier.version ?? "unknown"} and ${version ?? "unknown"}`;
    warnings.add(`The trials ran on two versions of ${offer.title}: ${versions}.`);
  }
  const { platform, arch } = process;
  const environmentReceipt = digestOfValue({
    name,
    version,
    platform,
    arch,
    setup,
    copy,
    permissions,
  });
  journal.append({
    type: "started",
    agent: offer,
    environmentReceipt,
    jobs,
    warnings: [...warnings],
  });
}
