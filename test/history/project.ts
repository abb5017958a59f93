import { join } from "node:path";
import type { PastRun } from "../../src/history/adapter";
import { fileAdapter, historyAdapters } from "../../src/history/adapters";
import { openRepository } from "../../src/platform/git/repository";
import { storeOf } from "../../src/store/store";
import { traceFold } from "../../src/trace/trace";
import { folderWith, repositoryWith } from "../support/repository";

export async function project() {
  const repo = repositoryWith({ "sum.js": "", "lib/a.js": "" });
  const repository = await openRepository(repo.root);
  const home = folderWith();
  const adapter = (id: string, catalog?: string) =>
    historyAdapters({ repository, store: storeOf(repository.commonDir), home, catalog }).find(
      (each) => each.id === id,
    )!;
  const imported = (text: string, turn?: number) =>
    fileAdapter(repository, join(folderWith({ session: text }), "session")).resolve("", turn);
  return { ...repo, repository, home, adapter, imported };
}

export async function callsOf(past: PastRun) {
  const { add, trace } = traceFold();
  for await (const event of past.events()) add(event);
  return trace.calls.map(({ kind, resource, status }) => `${kind} ${resource} ${status}`);
}
