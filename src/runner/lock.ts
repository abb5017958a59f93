// Freezes an experiment's inputs, and starts a comparison on them.
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { LOG_VERSION } from "../evidence/log";
import type { Manifest } from "../evidence/manifest";
import type { AgentOffer } from "../evidence/report";
import { jsonFile, under, type Bundle, type BundledFile } from "../platform/bundle";
import { digest } from "../platform/digest";
import { createJournal } from "../store/journal";
import { LOCKED, writeLock } from "../store/locks";
import { newExperimentId, referenceFile } from "../store/store";
import { admit } from "./admission";
import { concealedPaths } from "./concealment";
import { definitionOf } from "./definition";
import { loadExperiment, type Experiment } from "./experiment";
import { trajectoryLines } from "./observed";
import type { Project } from "./project";
import { savedDraft } from "./rerun";

export interface LockOptions {
  experimentId?: string;
  suite?: { runId: string; taskId: string };
  /** Refuses what this agent cannot run, before anything is stored. */
  offer?: AgentOffer;
}

/** Returns the new comparison's id. */
export async function lockManifest(project: Project, path: string): Promise<string> {
  return lockExperiment(project, await loadExperiment(project, path));
}

/** The comparison appears last, so a failure on the way leaves none behind. */
export async function lockExperiment(
  project: Project,
  experiment: Experiment,
  { experimentId = newExperimentId(), suite, offer }: LockOptions = {},
): Promise<string> {
  const { origin } = experiment;
  const definition = await definitionOf(experiment);
  if (offer) await admit(experiment, definition, offer);

  const manifest = jsonFile(lockedManifest(experiment, await concealedPaths(project, experiment)));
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
      manifestHash: "draft" in origin ? digest(manifest.content) : origin.manifestHash,
      definition,
      suite,
    },
    "draft" in origin ? savedDraft(origin.draft) : undefined,
  );
  return experimentId;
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
    files.set(referenceFile(laneId), { content: await buffer(trajectoryLines(events())) });
  }
  return files;
}

/** The same manifest, pointing into the lock and naming the inputs that trials must not see. */
function lockedManifest(
  { manifest, harnessFiles, grader }: Experiment,
  leaveOut: string[],
): Manifest {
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
    runtime: { ...manifest.runtime, leaveOut },
    lanes: manifest.lanes.map((lane) =>
      lane.origin === "observed" ? { ...lane, trajectory: referenceFile(lane.id) } : lane,
    ),
  };
}
