// What can be done with any history adapter, whoever wrote it.
import type { HistorySource } from "../evidence/history";
import { messageOf } from "../platform/errors";
import type { HistoryAdapter, PastRun } from "./adapter";

export type Resolver = Pick<HistoryAdapter, "id" | "resolve">;

/** One source that cannot be read does not hide the others. */
export function listSources(adapters: HistoryAdapter[]): Promise<HistorySource[]> {
  return Promise.all(
    adapters.map(async (adapter) => {
      const source = { adapterId: adapter.id, label: adapter.label };
      return adapter.list().then(
        (items) => ({ ...source, items }),
        (error: unknown) => ({ ...source, items: [], problem: messageOf(error) }),
      );
    }),
  );
}

/**
 * Wraps adapters so that they remember the last session that any of them resolved. Previews follow
 * every edit, and would otherwise read it each time.
 */
export function remembering(): (adapter: Resolver) => Resolver {
  let last: { key: string; past: PastRun } | undefined;
  return (adapter) => ({
    id: adapter.id,
    async resolve(itemId, turn) {
      const key = JSON.stringify([adapter.id, itemId, turn]);
      if (last?.key === key) return last.past;
      const past = await adapter.resolve(itemId, turn);
      last = { key, past };
      return past;
    },
  });
}
