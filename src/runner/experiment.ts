// An experiment is a manifest with everything that it names read and verified. This is the
// preflight: whatever can be wrong with a comparison's inputs is found here, before any trial.
import { realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Checkpoint } from "../checkpoint/adapter";
import { openCheckpoint } from "../checkpoint/open";
import type { Comparison } from "../evidence/comparison";
import type { Draft } from "../evidence/draft";
import { LIMITS } from "../evidence/limits";
import { brokenRule, Manifest } from "../evidence/manifest";
import type { Grader } from "../grading/grader";
import { loadGrader } from "../grading/load";
import type { Harness } from "../harness/harness";
import { loadHarnesses } from "../harness/load";
import { openSession } from "../history/session-file";
import type { Bundle } from "../platform/bundle";
import { digest } from "../platform/digest";
import { decodeText, parseDocument, readBytes } from "../platform/documents";
import { InputError } from "../platform/errors";
import { resolvePortable } from "../platform/paths";
import { LOCKED, lockedPlan, openLock } from "../store/locks";
import type { TraceEvent } from "../trace/events";
import type { Project } from "./project";

export interface Experiment<Start = Checkpoint> {
  manifest: Manifest;
  /** Exact bytes, since their digests identify the task and the checkpoint. */
  prompt: Uint8Array;
  plan: Uint8Array;
  checkpoint: Start;
  harnesses: Map<string, Harness>;
  /** What a lock must hold of the harnesses, and the manifest's `harness` within that. */
  harnessFiles: { files: Bundle; entry: string };
  grader?: Grader;
  /** Each observed lane's trace, by its id. */
  references: Map<string, () => AsyncIterable<TraceEvent>>;
  /** Absolute paths of inputs that would give a trial away if the repository held them. */
  sources: string[];
  /** The draft that it stands for, or the digest of its manifest as the author saved it. */
  origin: { draft: Draft } | { manifestHash: string };
}

export async function loadExperiment(
  { repository }: Project,
  manifestPath: string,
  { isLocked = false } = {},
): Promise<Experiment> {
  const bytes = await readBytes(manifestPath, "manifest");
  const name = `The manifest ${manifestPath}`;
  const manifest = parseDocument(bytes, Manifest, name);
  const broken = brokenRule(manifest);
  if (broken) throw new InputError(`${name} is not valid: ${broken}.`);

  const folder = dirname(manifestPath);
  const resolve = (path: string, field: string) =>
    resolvePortable(folder, path, `The manifest's ${field}`);
  const { checkpointRef, task, lanes, runtime } = manifest;

  const plan = await readBytes(
    await resolve(checkpointRef.plan, "checkpointRef.plan"),
    "checkpoint plan",
  );
  if (digest(plan) !== checkpointRef.digest) {
    throw new InputError(
      `The checkpoint plan ${checkpointRef.plan} has the digest ${digest(plan)}, but the manifest ` +
        `expects ${checkpointRef.digest}. Restore the plan, or update checkpointRef.digest.`,
    );
  }
  const prompt = await readRequest(await resolve(task.prompt, "task.prompt"));

  const harnessIds = lanes.flatMap((lane) => (lane.origin === "execute" ? lane.harnessId : []));
  const harnessPath = await resolve(manifest.harness, "harness");
  const { harnesses, sources, ...harnessFiles } = await loadHarnesses(
    harnessPath,
    harnessIds,
    runtime.host,
  );

  const contract = task.grader && (await resolve(task.grader.contract, "task.grader.contract"));
  const grader =
    task.grader && contract
      ? await loadGrader(task.grader.kind, contract, task.expectedFiles)
      : undefined;

  const references: Experiment["references"] = new Map();
  const trajectories: string[] = [];
  for (const lane of lanes.filter((each) => each.origin === "observed")) {
    const path = await resolve(lane.trajectory, `trajectory of "${lane.id}"`);
    const session = await openSession(path);
    references.set(lane.id, () => session.events());
    trajectories.push(path);
  }

  return {
    manifest,
    origin: { manifestHash: digest(bytes) },
    prompt,
    plan,
    checkpoint: await openCheckpoint(repository, plan, { isLocked }),
    harnesses,
    harnessFiles,
    grader,
    references,
    sources: [
      await realpath(manifestPath),
      ...sources,
      ...(grader?.sources ?? []),
      ...trajectories,
    ],
  };
}

/** The locked experiment of a comparison, with the grader of its last regrade. */
export async function reopenExperiment(
  project: Project,
  comparison: Comparison,
): Promise<Experiment> {
  if (comparison.imported) {
    throw new InputError(
      "This comparison came from a bundle, so its commands are not run here. " +
        "Use Run Again with Changes, which shows them first.",
    );
  }
  const lock = await openLock(project.store, comparison.lockDigest);
  const experiment = await loadExperiment(project, join(lock, LOCKED.manifest), { isLocked: true });
  const { graderDigest, definition } = comparison;
  if (!graderDigest || !definition.grader) return experiment;
  const contract = join(await openLock(project.store, graderDigest), LOCKED.contract);
  const { expectedFiles } = experiment.manifest.task;
  return {
    ...experiment,
    grader: await loadGrader(definition.grader.kind, contract, expectedFiles),
  };
}

export async function readRequest(path: string): Promise<Uint8Array> {
  const bytes = await readBytes(path, "request file", LIMITS.requestBytes);
  if (requestOf(bytes) === "")
    throw new InputError(`The request file ${path} is empty. Write the request in it.`);
  if (requestOf(bytes).includes("\uFFFD")) {
    throw new InputError(`The request file ${path} is not Unicode text. Save it as UTF-8.`);
  }
  return bytes;
}

export function requestOf(prompt: Uint8Array): string {
  return decodeText(prompt).trim();
}

export function harnessOf(
  { harnesses }: Pick<Experiment, "harnesses">,
  harnessId: string,
): Harness {
  const harness = harnesses.get(harnessId);
  if (!harness) throw new Error(`The harness "${harnessId}" was not loaded.`);
  return harness;
}

export async function reopenCheckpoint(
  project: Project,
  { lockDigest }: Comparison,
): Promise<Checkpoint> {
  return openCheckpoint(project.repository, await lockedPlan(project.store, lockDigest), {
    isLocked: true,
  });
}
