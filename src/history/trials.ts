// Forkpoint's own earlier trials. Their lock vouches for the start and the request.
import { countedAttempts, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import type { HistoryItem } from "../evidence/history";
import { CLASSIFICATION_WORDS, outcomeOf } from "../evidence/outcome";
import { InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { listComparisons, readComparison } from "../store/comparisons";
import { lockedPlan } from "../store/locks";
import { trajectoryPath, type Store } from "../store/store";
import type { HistoryAdapter, PastRun } from "./adapter";
import { newestFirst, titleOf } from "./listing";
import { openSession } from "./session-file";
import { startFrom } from "./start";

const NEWEST_COMPARISONS = 100;

export function trialsAdapter(repository: Repository, store: Store): HistoryAdapter {
  return {
    id: "trials",
    label: "Earlier trials",
    async list() {
      const items: HistoryItem[] = [];
      for (const id of (await listComparisons(store)).slice(0, NEWEST_COMPARISONS)) {
        const comparison = await readComparison(store, id).catch((error: unknown) => {
          // One damaged log must not hide the others, and opening it says what is wrong.
          if (!(error instanceof InputError)) throw error;
        });
        if (comparison) items.push(...itemsOf(comparison));
      }
      return newestFirst(items);
    },
    async resolve(itemId, turn = 1) {
      const comparison = await readComparison(store, itemId.replace(/\..*/s, ""));
      const attempt = comparison.attempts.find((each) => idOf(comparison, each) === itemId);
      if (!attempt)
        throw new InputError(`${comparison.experimentId} has no such trial. Pick another.`);
      if (turn !== 1) throw new InputError("A trial has only one turn. Choose turn 1.");
      return pastRunOf(repository, store, comparison, attempt);
    },
  };
}

/** Finished trials in which the agent got the request. */
function itemsOf(comparison: Comparison): HistoryItem[] {
  return countedAttempts(comparison).flatMap((attempt) => {
    const outcome = outcomeOf(comparison, attempt);
    if (!outcome || attempt.report?.durationMs === undefined) return [];
    const lane = freshLanes(comparison.definition).find(({ id }) => id === attempt.laneId);
    const facts = [nameOf(attempt), lane?.model, CLASSIFICATION_WORDS[outcome.classification]];
    return {
      id: idOf(comparison, attempt),
      title: titleOf(comparison.definition.request),
      occurredAt: attempt.startedAt,
      detail: facts.filter(Boolean).join(" · "),
    };
  });
}

async function pastRunOf(
  repository: Repository,
  store: Store,
  comparison: Comparison,
  attempt: Attempt,
): Promise<PastRun> {
  const { definition, environmentReceipt, lockDigest } = comparison;
  const lane = freshLanes(definition).find(({ id }) => id === attempt.laneId);
  const { harnessId, revisionId, profile, model, options = {} } = lane ?? {};
  const outcome = outcomeOf(comparison, attempt);
  const session = await openSession(trajectoryPath(store, attempt));
  const chosen = Object.entries(options).map(([id, value]) => `${id}=${value}`);
  const wasCut = !outcome || outcome.classification === "infrastructure_error";
  return {
    label: `Earlier ${nameOf(attempt)} · ${titleOf(definition.request)}`,
    turns: [definition.request],
    turn: 1,
    requestVerified: true,
    start: await startFrom(repository, await lockedPlan(store, lockDigest), "verified"),
    identity: { harnessId, revisionId, profile, model, environmentReceipt },
    gaps: [
      ...(chosen.length > 0 ? [`The trial ran with ${chosen.join(", ")}.`] : []),
      ...(wasCut ? [`The trial was not judged: ${outcome?.cause ?? "it is still running"}.`] : []),
    ],
    events: () => session.events(),
  };
}

function idOf({ experimentId }: Comparison, { laneId, trial, attempt }: Attempt): string {
  return [experimentId, laneId, trial, attempt].join(".");
}

function nameOf({ laneId, trial }: Attempt): string {
  return `${laneId} trial ${trial}`;
}
