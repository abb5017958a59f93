// The manifest that a draft stands for, so that both run through one loader and one runner.
import type { ObservedLane } from "./definition";
import { laneIdOf, type Draft } from "./draft";
import { ACP_PROFILE, MANIFEST_VERSION, type Manifest, type ManifestLane } from "./manifest";

const REFERENCE = "reference";

/** A draft names no files. The lock decides where each input goes, and fills these in. */
const UNPLACED = ".";

export interface ResolvedDraft {
  checkpointDigest: string;
  promptHash: string;
  /** One for each variant. */
  harnesses: { id: string; label: string }[];
  reference?: Omit<ObservedLane, "id" | "origin">;
}

export function manifestOfDraft(draft: Draft, resolved: ResolvedDraft): Manifest {
  const { variants, trials, permissions, setup, copy, leaveOut, earlyStop, maxCostUsd } = draft;
  const fresh = resolved.harnesses.map((harness, index): ManifestLane => {
    const { model, options } = variants[index] ?? {};
    return {
      id: laneIdOf(index),
      origin: "execute",
      harnessId: harness.id,
      harnessLabel: harness.label,
      trials,
      runtime: { profile: ACP_PROFILE, model, options },
    };
  });
  const observed: ManifestLane[] = resolved.reference
    ? [{ id: REFERENCE, origin: "observed", trajectory: UNPLACED, ...resolved.reference }]
    : [];
  const baseline = laneIdOf(0);
  const pairs = [
    ...fresh.slice(1).map(({ id }) => [baseline, id]),
    ...observed.map(({ id }) => [id, baseline]),
  ];
  return {
    schemaVersion: MANIFEST_VERSION,
    harness: UNPLACED,
    checkpointRef: { plan: UNPLACED, digest: resolved.checkpointDigest },
    task: { prompt: UNPLACED, expectedFiles: draft.expectedFiles },
    runtime: {
      host: "acp",
      timeoutMs: Math.ceil(draft.timeoutSeconds * 1000),
      permissions,
      setup,
      copy,
      leaveOut,
    },
    lanes: [...observed, ...fresh],
    contrasts: pairs.map((lanes) => ({ id: lanes.join("-vs-"), lanes })),
    trials: { seed: seedOf(resolved), order: "randomized", earlyStop, maxCostUsd },
    policy: draft.policy,
  };
}

/** Drawn from the inputs, so that one draft gives one lock on every machine. */
function seedOf({ checkpointDigest, promptHash }: ResolvedDraft): number {
  return Number.parseInt(checkpointDigest.slice(-4) + promptHash.slice(-4), 16);
}
