import type { Checkpoint } from "../checkpoint/adapter";
import type { Definition, Lane } from "../evidence/definition";
import { DEFAULTS } from "../evidence/limits";
import type { ManifestLane } from "../evidence/manifest";
import { DEFAULT_POLICY } from "../evidence/policy";
import { digestOfBundle } from "../platform/bundle";
import { digest, digestOfValue } from "../platform/digest";
import { harnessOf, requestOf, type Experiment } from "./experiment";

/** As much of a checkpoint as can be seen without taking it. */
export type CheckpointView = Pick<
  Checkpoint,
  "preview" | "completeness" | "list" | "read" | "effectOf"
>;

/** Fills in a manifest's defaults, and derives each harness's revision from what it really changes. */
export async function definitionOf(experiment: Experiment<CheckpointView>): Promise<Definition> {
  const { manifest, checkpoint, prompt, grader } = experiment;
  const { runtime, trials } = manifest;
  return {
    request: requestOf(prompt),
    promptHash: digest(prompt),
    checkpoint: {
      digest: manifest.checkpointRef.digest,
      completeness: checkpoint.completeness,
      preview: checkpoint.preview,
    },
    host: runtime.host,
    setup: runtime.setup,
    copy: runtime.copy ?? [],
    permissions: runtime.permissions ?? DEFAULTS.permissions,
    timeoutMs: runtime.timeoutMs ?? DEFAULTS.timeoutSeconds * 1000,
    grader: grader?.summary,
    lanes: await Promise.all(manifest.lanes.map((lane) => laneOf(experiment, lane))),
    contrasts: manifest.contrasts,
    policy: { ...DEFAULT_POLICY, ...manifest.policy },
    seed: trials.seed,
    earlyStop: trials.earlyStop ?? true,
    maxCostUsd: trials.maxCostUsd,
  };
}

async function laneOf(experiment: Experiment<CheckpointView>, lane: ManifestLane): Promise<Lane> {
  if (lane.origin === "observed") {
    const { id, origin, label = id, startCheckpointDigest, identity = {}, gaps = [] } = lane;
    return { id, origin, label, startCheckpointDigest, identity, gaps };
  }
  const { id, origin, harnessId, harnessLabel = harnessId, trials, runtime } = lane;
  const { overlay, preamble, skills } = harnessOf(experiment, harnessId);
  const effect = await experiment.checkpoint.effectOf(overlay);
  const removed = effect.remove.toSorted();
  return {
    id,
    origin,
    harnessId,
    harnessLabel,
    revisionId: digestOfValue({ written: digestOfBundle(effect.write), removed, preamble }),
    delivered: { written: [...effect.write.keys()].sort(), removed, skills },
    profile: runtime.profile,
    model: runtime.model,
    options: runtime.options ?? {},
    trials,
  };
}
