// Freezes an experiment's inputs, and starts a comparison on them.
import { join } from "node:path";
import { adviceFor } from "../agent/advice";
import { redactorFor, redactValue } from "../agent/redaction";
import type { Definition } from "../evidence/definition";
import { LIMITS } from "../evidence/limits";
import { LOG_VERSION } from "../evidence/log";
import type { Manifest } from "../evidence/manifest";
import type { PermissionPolicy } from "../evidence/permissions";
import type { AgentOffer } from "../evidence/report";
import { jsonFile, under, type Bundle, type BundledFile } from "../platform/bundle";
import { digest } from "../platform/digest";
import { refuseLargerThan } from "../platform/documents";
import { InputError } from "../platform/errors";
import { portableWithin } from "../platform/paths";
import { createJournal } from "../store/journal";
import { LOCKED, writeLock } from "../store/locks";
import { newExperimentId, referenceFile } from "../store/store";
import type { TraceEvent } from "../trace/events";
import { definitionOf } from "./definition";
import { loadExperiment, type Experiment } from "./experiment";
import type { Project } from "./project";

export interface LockOptions {
  experimentId?: string;
  suite?: { runId: string; taskId: string };
  /** Refuses what this agent cannot run, before anything is stored. */
  offer?: AgentOffer;
  manifestHash?: string;
  /** Kept beside the comparison's log. */
  notes?: Bundle;
}

/** Returns the new comparison's id. `permissions` replaces the manifest's own policy. */
export async function lockManifest(
  project: Project,
  path: string,
  { permissions }: { permissions?: PermissionPolicy } = {},
): Promise<string> {
  const { manifestHash, ...experiment } = await loadExperiment(project, path);
  return lockExperiment(project, withPermissions(experiment, permissions), { manifestHash });
}

export function withPermissions(
  experiment: Experiment,
  permissions?: PermissionPolicy,
): Experiment {
  const { manifest } = experiment;
  if (!permissions) return experiment;
  return {
    ...experiment,
    manifest: { ...manifest, runtime: { ...manifest.runtime, permissions } },
  };
}

/** The comparison appears last, so a failure on the way leaves none behind. */
export async function lockExperiment(
  project: Project,
  experiment: Experiment,
  { experimentId = newExperimentId(), suite, offer, manifestHash, notes }: LockOptions,
): Promise<string> {
  const definition = await definitionOf(experiment);
  if (offer) refuseUnoffered(offer, definition);

  const manifest = jsonFile(lockedManifest(project, experiment));
  const files = (await lockedInputs(experiment)).set(LOCKED.manifest, manifest);
  const verify = (folder: string) => loadExperiment(project, join(folder, LOCKED.manifest));
  const lockDigest = await writeLock(project.store, files, verify);

  await experiment.checkpoint.pin(experimentId);
  await createJournal(
    project.store,
    experimentId,
    {
      type: "locked",
      schemaVersion: LOG_VERSION,
      lockDigest,
      manifestHash: manifestHash ?? digest(manifest.content),
      definition,
      suite,
    },
    notes ?? new Map(),
  );
  return experimentId;
}

export function refuseUnoffered(offer: AgentOffer, definition: Definition): void {
  const { problems } = adviceFor(offer, definition);
  if (problems.length > 0) throw new InputError(problems.join(" "));
}

async function lockedInputs(experiment: Experiment): Promise<Bundle> {
  const { plan, prompt, harnessFiles, grader, references } = experiment;
  const files: Bundle = new Map([
    [LOCKED.plan, { content: plan }],
    [LOCKED.prompt, { content: prompt }],
    ...under(LOCKED.harness, harnessFiles.files),
    ...under(LOCKED.grader, grader?.files ?? new Map<string, BundledFile>()),
  ]);
  for (const [laneId, events] of references) {
    files.set(referenceFile(laneId), await trajectoryFile(events()));
  }
  return files;
}

/** The same manifest, pointing into the lock and naming the inputs that trials must not see. */
function lockedManifest({ repository }: Project, experiment: Experiment): Manifest {
  const { manifest, harnessFiles, grader, sources } = experiment;
  const inRepository = sources.flatMap((source) => portableWithin(repository.root, source) ?? []);
  const leaveOut = new Set([...(manifest.runtime.leaveOut ?? []), ...inRepository.filter(Boolean)]);
  return {
    ...manifest,
    harness: [LOCKED.harness, harnessFiles.entry].filter(Boolean).join("/"),
    checkpointRef: { ...manifest.checkpointRef, plan: LOCKED.plan },
    task: {
      ...manifest.task,
      prompt: LOCKED.prompt,
      grader: grader && {
        kind: grader.summary.kind,
        contract: `${LOCKED.grader}/${LOCKED.contract}`,
      },
    },
    runtime: { ...manifest.runtime, leaveOut: [...leaveOut].sort() },
    lanes: manifest.lanes.map((lane) =>
      lane.origin === "observed" ? { ...lane, trajectory: referenceFile(lane.id) } : lane,
    ),
  };
}

async function trajectoryFile(events: AsyncIterable<TraceEvent>): Promise<BundledFile> {
  const redact = redactorFor(process.env);
  const lines: Buffer[] = [];
  let size = 0;
  for await (const event of events) {
    const line = Buffer.from(`${JSON.stringify(redactValue(event, redact))}\n`);
    refuseLargerThan(LIMITS.trajectoryBytes, (size += line.length), "The Reference's trajectory");
    lines.push(line);
  }
  return { content: Buffer.concat(lines) };
}
