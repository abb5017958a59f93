// Every source of past runs. Making an adapter reads nothing.
import { homedir } from "node:os";
import type { Repository } from "../platform/git/repository";
import type { Store } from "../store/store";
import type { HistoryAdapter } from "./adapter";
import { agentStores } from "./agent-stores";
import { catalogAdapter } from "./catalog";
import { idOfSource, itemOf, readHead } from "./listing";
import { pastRuns } from "./past-run";
import { openSession, sourceAt } from "./session-file";
import { storeAdapter } from "./store-adapter";
import { trialsAdapter } from "./trials";

export interface HistoryPlaces {
  repository: Repository;
  store: Store;
  /** The path of a `checkpoint-history.v1` catalog. */
  catalog?: string;
  /** Stands in for the user's home folder and for the variables that move agents' stores. */
  home?: string;
}

export function historyAdapters({
  repository,
  store,
  catalog,
  home,
}: HistoryPlaces): HistoryAdapter[] {
  const stores = home ? agentStores(home, {}) : agentStores(homedir(), process.env);
  return [
    ...(catalog ? [catalogAdapter(repository, catalog)] : []),
    ...stores.map((agentStore) => storeAdapter(repository, agentStore)),
    trialsAdapter(repository, store),
  ];
}

/** One file, wherever it was recorded, as an adapter with one item. */
export function fileAdapter(repository: Repository, path: string): HistoryAdapter {
  const pastRunOf = pastRuns(repository);
  return {
    id: `file-${idOfSource({ name: path })}`,
    label: "Imported file",
    async list() {
      const { label } = await openSession(path);
      const source = await sourceAt(path);
      const item = itemOf({ name: path }, await readHead(source));
      return [{ ...item, title: item.title || label }];
    },
    resolve: async (_itemId, turn) => pastRunOf(await sourceAt(path), turn),
  };
}
