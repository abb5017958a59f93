// The Builder's jobs. Its worker lives as long as it does, so the sessions that were found and read
// are kept between them.
import { Readable } from "node:stream";
import type { Draft, HistoryChoice } from "../evidence/draft";
import type { AgentOffer } from "../evidence/report";
import type { HistoryAdapter, PastRun } from "../history/adapter";
import { fileAdapter, historyAdapters } from "../history/adapters";
import { listSources, remembering, type Resolver } from "../history/sources";
import { tryChecks } from "../runner/checks";
import type { Control } from "../runner/control";
import { lockDraft, pastRunOf, previewDraft } from "../runner/draft";
import type { Project } from "../runner/project";
import type { TraceEvent } from "../trace/events";

/** What only the editor knows of where a Reference may come from. */
export interface Whereabouts {
  catalog?: string;
  /** The path of the file that was imported last. */
  imported?: string;
  /** What another extension's adapter made of the draft's choice. */
  lent?: Omit<PastRun, "events"> & { adapterId: string; events: TraceEvent[] };
}

interface DraftInput extends Whereabouts {
  draft: Draft;
  offer?: AgentOffer;
}

/** Kept, as they remember where they found each session. */
let builtIn: HistoryAdapter[] | undefined;
let remember = remembering();

export function preview(project: Project, input: DraftInput) {
  const history = adaptersAt(project, input).map(remember);
  return previewDraft(project, input.draft, { history, offer: input.offer });
}

export function lock(project: Project, input: DraftInput) {
  const history = adaptersAt(project, input);
  return lockDraft(project, input.draft, { history, offer: input.offer });
}

export function tryDraftChecks(project: Project, input: DraftInput, control: Control) {
  const history = adaptersAt(project, input).map(remember);
  return tryChecks(project, input.draft, control, { history });
}

export function listHistory(project: Project, { catalog }: Whereabouts) {
  remember = remembering();
  builtIn = historyAdapters({ ...project, catalog });
  return listSources(builtIn);
}

/** What the person typed in the chosen turn. */
export async function pastRequest(
  project: Project,
  input: Whereabouts & { choice: HistoryChoice },
) {
  const history = adaptersAt(project, input).map(remember);
  const past = await pastRunOf({ reference: input.choice }, { history });
  return past?.turns[past.turn - 1] ?? "";
}

/** The choice of a file's session, if it can be replayed. */
export async function importSession({ repository }: Project, { path }: { path: string }) {
  const adapter = fileAdapter(repository, path);
  const [item] = await adapter.list();
  const choice: HistoryChoice = { adapterId: adapter.id, itemId: item?.id ?? "" };
  await adapter.resolve(choice.itemId);
  return choice;
}

function adaptersAt(project: Project, { catalog, imported, lent }: Whereabouts): Resolver[] {
  if (lent) {
    const past = { ...lent, events: () => Readable.from(lent.events) };
    return [{ id: lent.adapterId, resolve: () => Promise.resolve(past) }];
  }
  builtIn ??= historyAdapters({ ...project, catalog });
  return imported ? [...builtIn, fileAdapter(project.repository, imported)] : builtIn;
}
