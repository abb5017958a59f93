import { quirksOf } from "../agent/quirks";
import type { Abandoned } from "../checkpoint/adapter";
import type { Attempt } from "../evidence/comparison";
import type { Result } from "../evidence/log";
import type { Journal } from "../store/journal";
import { saveArtifact } from "../store/receipts";
import { resultRef } from "../store/refs";
import type { Project } from "./project";

/** Commits an attempt's work to its ref, before anything is graded or cleaned up. */
export async function saveWork(
  { store }: Project,
  journal: Journal,
  { laneId, runId, trial, artifactDirectory }: Attempt,
  workspace: Abandoned,
  redact: (text: string) => string,
): Promise<Result> {
  const { experimentId, agent } = journal.comparison;
  const ref = resultRef(experimentId, laneId, trial);
  const isByproduct = agent && quirksOf(agent.name).isByproduct;
  const { patch, ...capture } = await workspace.capture({ ref, isByproduct });
  // Latin-1 maps each byte to one character and back, so files in any encoding stay intact.
  const redacted = Buffer.from(redact(Buffer.from(patch).toString("latin1")), "latin1");
  await saveArtifact(store, `${artifactDirectory}/patch.diff`, redacted);
  const result = { ...capture, ref };
  journal.append({ type: "result-saved", laneId, runId, result });
  return result;
}
