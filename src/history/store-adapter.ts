// This repository's sessions in one agent's store.
import pLimit from "p-limit";
import type { HistoryItem } from "../evidence/history";
import { hasCode, InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import type { HistoryAdapter } from "./adapter";
import type { AgentStore } from "./agent-stores";
import { idOfSource, itemOf, newestFirst, readHead } from "./listing";
import { pastRuns } from "./past-run";
import type { Source } from "./reading";
import { foldersOf, worktreeHolding, worktreesOf } from "./worktrees";

const HEADS_AT_ONCE = 8;

export function storeAdapter(repository: Repository, store: AgentStore): HistoryAdapter {
  const { id, label } = store.format;
  const pastRunOf = pastRuns(repository);
  let known = new Map<string, Source>();

  async function findSources(): Promise<Map<string, Source>> {
    const sources = await store.sources(() => foldersOf(repository));
    return (known = new Map(sources.map((source) => [idOfSource(source), source])));
  }

  return {
    id,
    label,
    async list() {
      const sources = await findSources();
      if (sources.size === 0) return [];
      const worktrees = await worktreesOf(repository);
      const isOurs = (cwd: string) => worktreeHolding(cwd, worktrees) !== undefined;
      const items = await pLimit(HEADS_AT_ONCE).map(sources.values(), (source) =>
        itemsOf(source, isOurs),
      );
      return newestFirst(items.flat());
    },
    async resolve(itemId, turn) {
      const source = known.get(itemId) ?? (await findSources()).get(itemId);
      const gone = new InputError(`${label} no longer has that session. Pick another.`);
      if (!source) throw gone;
      return pastRunOf(source, turn).catch((error: unknown) => {
        throw hasCode(error, "ENOENT") ? gone : error;
      });
    },
  };
}

/** None for a session of another project, of a subagent, or with no request. */
async function itemsOf(source: Source, isOurs: (cwd: string) => boolean): Promise<HistoryItem[]> {
  try {
    const head = await readHead(source, isOurs);
    const { cwd, isSubagent } = head.opening;
    return cwd && isOurs(cwd) && !isSubagent && head.turns[0]?.request
      ? [itemOf(source, head)]
      : [];
  } catch (error) {
    // One file that is gone or closed to us must not hide the others.
    if (hasCode(error, "ENOENT", "EACCES", "EPERM", "EBUSY")) return [];
    throw error;
  }
}
