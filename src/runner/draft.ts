// Turns a draft into an experiment, to preview it or to lock it.
import { openCheckpoint } from "../checkpoint/open";
import { glanceAt, planOf } from "../checkpoint/plan";
import { Draft, WORKING_TREE } from "../evidence/draft";
import { manifestOfDraft } from "../evidence/draft-manifest";
import { LIMITS } from "../evidence/limits";
import type { DraftPreview } from "../evidence/preview";
import { graderFor } from "../grading/load";
import { folderFilesOf } from "../harness/folder";
import { REPOSITORY_HARNESS } from "../harness/harness";
import { resolveHarness } from "../harness/spec";
import type { PastRun } from "../history/adapter";
import type { Resolver } from "../history/sources";
import type { Bundle } from "../platform/bundle";
import { digest } from "../platform/digest";
import { checked, refuseLargerThan } from "../platform/documents";
import { InputError } from "../platform/errors";
import { adviceOn } from "./admission";
import { definitionOf, type CheckpointView } from "./definition";
import { requestOf, type Experiment } from "./experiment";
import { lockExperiment, type LockOptions } from "./lock";
import type { Project } from "./project";

export interface DraftOptions extends LockOptions {
  history?: Resolver[];
  /** Hidden tests that come from no folder. */
  hidden?: Bundle;
  /** The request's exact bytes, where it came from a file. */
  prompt?: Uint8Array;
  /** A checkpoint that is already taken, in place of the one that the draft names. */
  plan?: Uint8Array;
}

/** Returns the new comparison's id. */
export async function lockDraft(
  project: Project,
  draft: Draft,
  options: DraftOptions = {},
): Promise<string> {
  refuseIncomplete(draft);
  return lockExperiment(project, await experimentOf(project, draft, options), options);
}

/** Takes the draft's checkpoint, and reads all else that it names. */
export async function experimentOf(
  project: Project,
  draft: Draft,
  options: DraftOptions,
): Promise<Experiment> {
  checked(Draft, draft, "The comparison");
  const past = await pastRunOf(draft, options);
  const plan =
    options.plan ??
    inheritedPlan(draft, past) ??
    (await planOf(project.repository, revisionOf(draft), draft.copy));
  const checkpoint = await openCheckpoint(project.repository, plan);
  return assemble(project, draft, options, { past, plan, checkpoint });
}

/** Creates nothing, and reports bad input as a problem. */
export async function previewDraft(
  project: Project,
  draft: Draft,
  options: Pick<DraftOptions, "history" | "offer" | "hidden"> = {},
): Promise<DraftPreview> {
  const { repository } = project;
  const preview: DraftPreview = {
    scenario: "new-request",
    problems: problemsOf(draft),
    warnings: [],
  };
  try {
    const past = await pastRunOf(draft, options);
    if (past) {
      const { label, turns, turn, start } = past;
      preview.reference = {
        label,
        turns,
        turn,
        start: start?.basis ?? "unknown",
        checkpoint: start?.preview,
      };
      if (requestOf(Buffer.from(draft.request)) === requestOf(promptOf(past)))
        preview.scenario = "replay";
    }
    const plan = inheritedPlan(draft, past);
    const checkpoint = await (plan
      ? openCheckpoint(repository, plan)
      : glanceAt(repository, revisionOf(draft)));
    const start = { past, plan: plan ?? new Uint8Array(), checkpoint };
    const experiment = await assemble(project, draft, options, start);
    preview.definition = await definitionOf(experiment);
    const advice = options.offer && (await adviceOn(experiment, preview.definition, options.offer));
    preview.problems.push(...(advice?.problems ?? []));
    preview.warnings.push(...(advice?.warnings ?? []));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    preview.problems.push(error.message);
  }
  return preview;
}

export function refuseIncomplete(draft: Draft): void {
  const [problem] = problemsOf(draft);
  if (problem) throw new InputError(problem);
}

function problemsOf({ request, variants, reference }: Draft): string[] {
  const runs = variants.length + (reference ? 1 : 0);
  const rules = {
    "The request is empty. Type what the agent should do.": request.trim() === "",
    "A comparison needs two runs. Add a variant.": runs < 2,
    [`A comparison holds at most ${LIMITS.lanes} runs, the Reference included. Remove a variant.`]:
      runs > LIMITS.lanes,
  };
  return Object.keys(rules).filter((problem) => rules[problem]);
}

async function assemble<Start extends CheckpointView>(
  { repository }: Project,
  draft: Draft,
  { hidden, prompt = Buffer.from(draft.request) }: DraftOptions,
  { past, plan, checkpoint }: { past?: PastRun; plan: Uint8Array; checkpoint: Start },
): Promise<Experiment<Start>> {
  refuseLargerThan(LIMITS.requestBytes, prompt.length, "The request");
  const specs = draft.variants.map(({ harness = REPOSITORY_HARNESS }) => harness);
  const resolved = await Promise.all(
    specs.map(async (spec) => ({
      id: spec === REPOSITORY_HARNESS ? spec : `instructions-${specs.indexOf(spec) + 1}`,
      ...(await resolveHarness(repository, checkpoint, spec, specs)),
    })),
  );
  const harnesses = new Map(resolved.map(({ id, harness }) => [id, harness]));
  const { expectedFiles } = draft;
  const grader = await graderFor(draft.grading, { root: repository.root, expectedFiles, hidden });
  const manifest = manifestOfDraft(draft, {
    checkpointDigest: digest(plan),
    promptHash: digest(prompt),
    harnesses: resolved,
    reference: past && observedFactsOf(past, prompt, digest(plan)),
  });
  const observed = manifest.lanes.filter(({ origin }) => origin === "observed");
  return {
    origin: { draft },
    manifest,
    prompt,
    plan,
    checkpoint,
    harnesses,
    harnessFiles: { files: folderFilesOf(harnesses), entry: "" },
    grader,
    references: new Map(past && observed.map(({ id }) => [id, () => past.events()])),
    sources: [...resolved.flatMap(({ sources }) => sources), ...(grader?.sources ?? [])],
  };
}

/** Only what the source vouches for becomes a fact; a guess leaves the checkpoint unknown. */
function observedFactsOf(past: PastRun, prompt: Uint8Array, checkpointDigest: string) {
  const { label, gaps, identity, start, requestVerified } = past;
  const startsHere = start && start.basis !== "guess" && digest(start.plan) === checkpointDigest;
  // The same words saved with other line ends are the same request.
  const asked = requestOf(promptOf(past)) === requestOf(prompt) ? prompt : promptOf(past);
  return {
    label,
    gaps,
    identity: { ...identity, promptHash: requestVerified ? digest(asked) : undefined },
    startCheckpointDigest: startsHere ? checkpointDigest : undefined,
  };
}

export async function pastRunOf(
  { reference }: Pick<Draft, "reference">,
  { history = [] }: DraftOptions,
): Promise<PastRun | undefined> {
  if (!reference) return undefined;
  const adapter = history.find(({ id }) => id === reference.adapterId);
  if (!adapter)
    throw new InputError("The Reference's source is no longer available. Pick the session again.");
  return adapter.resolve(reference.itemId, reference.turn);
}

export function promptOf({ prompt, turns, turn }: PastRun): Uint8Array {
  return prompt ?? Buffer.from(turns[turn - 1] ?? "");
}

function inheritedPlan({ at }: Draft, past?: PastRun): Uint8Array | undefined {
  return at === undefined ? past?.start?.plan : undefined;
}

function revisionOf({ at }: Draft): string | undefined {
  return at === WORKING_TREE ? undefined : at;
}
