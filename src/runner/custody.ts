// Every change to a comparison happens in custody: with its claim held, and with whatever a dead
// host left behind put in order first.
import { stat } from "node:fs/promises";
import { interruptionOf, type Attempt } from "../evidence/comparison";
import { ifPresent, messageOf } from "../platform/errors";
import { isInside } from "../platform/paths";
import { readComparison } from "../store/comparisons";
import { openJournal, type Journal, type Listener } from "../store/journal";
import { claim } from "../store/owners";
import { writeReceipts } from "../store/receipts";
import { redactorOf } from "./environment";
import { reopenCheckpoint } from "./experiment";
import type { Project } from "./project";
import { saveWork } from "./save";
import { createScratch, sweepScratch } from "./scratch";

export interface Custody {
  journal: Journal;
  /** Creates the folder for this custody's workspaces. It is swept afterwards. */
  openScratch: () => Promise<string>;
}

export async function inCustody<Value>(
  project: Project,
  experimentId: string,
  work: (custody: Custody) => Value | Promise<Value>,
  listener?: Listener,
): Promise<Value> {
  await readComparison(project.store, experimentId);
  const held = await claim(project.store, experimentId);
  let journal: Journal | undefined;
  let scratch = held.leftover;
  let tidy = false;

  const putInOrder = async (log: Journal) => {
    await closeInterrupted(project, log, scratch);
    const kept = log.comparison.attempts.flatMap(({ keptAt }) => keptAt ?? []);
    if (scratch && !(await sweepScratch(scratch, kept))) {
      const warning = `Trials left files of another user in ${scratch}. Remove them as that user.`;
      log.append({ type: "warned", warning });
    }
    scratch = undefined;
  };
  try {
    journal = await openJournal(project.store, experimentId, listener);
    await putInOrder(journal);
    try {
      return await work({
        journal,
        openScratch: async () => (scratch = await createScratch(project, held)),
      });
    } finally {
      await putInOrder(journal);
      tidy = true;
    }
  } finally {
    journal?.close();
    await held.release({ unfinished: !tidy });
  }
}

/** Saves the work of every trial that is still open, and closes the log. */
async function closeInterrupted(
  project: Project,
  journal: Journal,
  scratch?: string,
): Promise<void> {
  for (const entry of interruptionOf(journal.comparison)) {
    if (entry.type !== "trial-finished") {
      journal.append(entry);
      continue;
    }
    const attempt = journal.comparison.attempts.find(({ runId }) => runId === entry.runId);
    // Only folders of our own claim are touched: imported evidence names someone else's.
    const isOurs = attempt?.site && scratch && isInside(scratch, attempt.site.root);
    journal.append({ ...entry, ...(isOurs ? await salvage(project, journal, attempt) : {}) });
    await writeReceipts(project.store, journal.comparison, entry.runId);
  }
}

async function salvage(project: Project, journal: Journal, attempt: Attempt) {
  const { site, result } = attempt;
  if (!site || result || !(await ifPresent(stat(site.root)))) return {};
  try {
    const checkpoint = await reopenCheckpoint(project, journal.comparison);
    const workspace = await checkpoint.reclaim(site.handle);
    const redact = await redactorOf(project.repository.root, journal.comparison.definition.copy);
    if (!workspace) throw new Error("The record of how it began is gone.");
    await saveWork(project, journal, attempt, workspace, redact);
    return {};
  } catch (error) {
    const detail = `Its work could not be saved, and is still in ${site.root}. ${messageOf(error)}`;
    return { failure: { reason: "interrupted", detail } as const, keptAt: site.root };
  }
}
