// The files beside a trial's trajectory. They are for people and other tools: views read the log.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { currentGrade, type Comparison } from "../evidence/comparison";
import { outcomeOf } from "../evidence/outcome";
import { jsonFile } from "../platform/bundle";
import { artifactPath, type Store } from "./store";

export async function writeReceipts(
  store: Store,
  comparison: Comparison,
  runId: string,
): Promise<void> {
  const { experimentId, definition, attempts, agent, environmentReceipt } = comparison;
  const attempt = attempts.find((each) => each.runId === runId);
  if (!attempt) return;
  const { laneId, trial, site, report, permissions, result, failure, artifactDirectory } = attempt;
  const receipt = {
    schemaVersion: "forkpoint-receipt.v1",
    experimentId,
    laneId,
    runId,
    trial,
    revision: definition.lanes.find(({ id }) => id === laneId),
    materialization: { ...definition.checkpoint, root: site?.root, setup: site?.setup },
    runtime: { agent: agent?.name, version: agent?.version, environmentReceipt, ...report },
    permissions: { policy: definition.permissions, requests: permissions },
    result,
    outcome: { ...outcomeOf(comparison, attempt), failure },
  };
  await saveArtifact(store, `${artifactDirectory}/receipt.json`, jsonFile(receipt).content);
  const grade = currentGrade(comparison, attempt.grades);
  if (!grade) return;
  const graded = jsonFile({ schemaVersion: "forkpoint-grade.v1", ...grade });
  await saveArtifact(store, `${artifactDirectory}/grade.json`, graded.content);
}

/** Returns `relative`, which is how evidence names the file. */
export async function saveArtifact(
  store: Store,
  relative: string,
  content: Uint8Array | string,
): Promise<string> {
  const path = artifactPath(store, relative);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return relative;
}

/** Saves the output of setup and checks in `folder`. A regrade's logs go beside the earlier ones. */
export function logSaver(store: Store, folder: string, suffix = "") {
  return (name: string, output: string) =>
    saveArtifact(store, `${folder}/${name}${suffix}.log`, output);
}
