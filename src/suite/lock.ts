// Locks a suite's tasks, or one shard's part of them.
import { basename } from "node:path";
import { attributionOf } from "../evidence/attribution";
import type { Definition } from "../evidence/definition";
import type { AgentOffer } from "../evidence/report";
import { digestOfValue } from "../platform/digest";
import { InputError } from "../platform/errors";
import { admit } from "../runner/admission";
import { concealedPaths } from "../runner/concealment";
import type { Control } from "../runner/control";
import { definitionOf } from "../runner/definition";
import { experimentOf, refuseIncomplete } from "../runner/draft";
import { lockExperiment } from "../runner/lock";
import type { Project } from "../runner/project";
import { readSuite, titleOfTask, type Suite, type Task } from "./file";
import { newSuiteRunId, saveSuiteRun, SUITE_RUN_VERSION, type Shard, type SuiteRun } from "./runs";
import { draftOfTask, type Design } from "./task";

export interface LockInput {
  path: string;
  design: Design;
  offer: AgentOffer;
  shard?: Shard;
}

/** Every task is checked before any is locked, those of other shards too. */
export async function lockSuite(
  project: Project,
  input: LockInput,
  { signal, onProgress }: Pick<Control, "signal" | "onProgress">,
): Promise<SuiteRun> {
  const { offer, shard } = input;
  const suite = await readSuite(input.path);
  if (suite.tasks.length === 0) {
    throw new InputError(`The suite ${suite.path} has no task. Mine some, or save a comparison.`);
  }
  const prepared = [];
  for (const task of suite.tasks) {
    signal.throwIfAborted();
    onProgress(`Checking task ${prepared.length + 1} of ${suite.tasks.length}: ${task.id}`);
    prepared.push(
      await prepare(project, suite, task, input).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`The task "${task.id}" cannot run. ${error.message}`);
      }),
    );
  }

  const runId = newSuiteRunId();
  const tasks: SuiteRun["tasks"] = [];
  for (const [index, { task, experiment }] of prepared.entries()) {
    const isOurs = !shard || index % shard.count === shard.index - 1;
    const options = { suite: { runId, taskId: task.id } };
    const experimentId = isOurs ? await lockExperiment(project, experiment, options) : undefined;
    tasks.push({ taskId: task.id, title: titleOfTask(task), experimentId });
  }
  const run: SuiteRun = {
    schemaVersion: SUITE_RUN_VERSION,
    runId,
    name: basename(suite.path),
    createdAt: Date.now(),
    lockDigest: digestOfValue(prepared.map(({ task, inputs }) => [task.id, inputs])),
    agent: offer.name,
    shard,
    warnings: [
      ...new Set(prepared.flatMap(({ warnings }) => warnings)),
      ...idleContrasts(prepared.map(({ definition }) => definition)),
    ],
    tasks,
  };
  await saveSuiteRun(project.store, run);
  return run;
}

/** Variants that differ in no single thing on any task would spend their runs for no verdict. */
function idleContrasts(definitions: Definition[]): string[] {
  return (definitions[0]?.contrasts ?? []).flatMap(({ id, lanes }) => {
    const attributions = definitions.map((definition) => attributionOf(definition, lanes));
    if (attributions.some(({ mode }) => mode === "attributable")) return [];
    return `${id} can get no verdict. ${attributions[0]?.detail ?? ""}`;
  });
}

async function prepare(project: Project, suite: Suite, task: Task, { design, offer }: LockInput) {
  const { draft, hidden } = await draftOfTask(project.repository, suite, task, design);
  refuseIncomplete(draft);
  const experiment = await experimentOf(project, draft, { hidden });
  const definition = await definitionOf(experiment);
  const warnings = await admit(experiment, definition, offer);
  // All that the lock will hold, and nothing that names this clone.
  const inputs = {
    manifest: experiment.manifest,
    promptHash: definition.promptHash,
    grader: definition.grader,
    lanes: definition.lanes,
    leaveOut: await concealedPaths(project, experiment),
  };
  return { task, experiment, definition, inputs, warnings };
}
