// Finds past sessions for one Builder. The worker reads Forkpoint's own sources, and the adapters
// of other extensions are asked here, where they live.
import * as vscode from "vscode";
import type { HistoryChoice } from "../../evidence/draft";
import type { HistorySource } from "../../evidence/history";
import { listSources, remembering, type Resolver } from "../../history/sources";
import type { TraceEvent } from "../../trace/events";
import type { Worker } from "../../worker/client";
import type { Whereabouts } from "../../worker/builder";
import type { Context } from "../context";
import { readHistoryCatalog } from "../settings";

export class HistorySources {
  private remember = remembering();

  constructor(
    private readonly context: Context,
    private readonly root: string,
    private readonly worker: Worker,
  ) {}

  async list(): Promise<HistorySource[]> {
    this.remember = remembering();
    const lists = await Promise.all([
      this.worker.start("listHistory", this.places()).done,
      listSources([...this.context.addedHistory]),
    ]);
    return lists.flat();
  }

  /** Where the worker finds what a preview needs of this choice. */
  async whereaboutsOf(choice?: HistoryChoice): Promise<Whereabouts> {
    const added = this.addedFor(choice);
    if (!choice || !added) return this.places();
    const past = await this.remember(added).resolve(choice.itemId, choice.turn);
    return { lent: { ...past, adapterId: added.id, events: [] } };
  }

  /** The same for a lock, which reads the session anew and needs its trace too. */
  async wholeOf(choice?: HistoryChoice): Promise<Whereabouts> {
    const added = this.addedFor(choice);
    if (!choice || !added) return this.places();
    const past = await added.resolve(choice.itemId, choice.turn);
    const events: TraceEvent[] = [];
    for await (const event of past.events()) events.push(event);
    return { lent: { ...past, adapterId: added.id, events } };
  }

  async pickFile(): Promise<string | undefined> {
    const defaultUri = vscode.Uri.file(this.root);
    const files = await vscode.window.showOpenDialog({ title: "Import a Session", defaultUri });
    return files?.[0]?.fsPath;
  }

  /** Replaces the earlier import only if the file can be replayed. */
  async import(path: string): Promise<HistoryChoice> {
    const choice = await this.worker.start("importSession", { path }).done;
    await this.context.extension.workspaceState.update(this.importKey(), path);
    return choice;
  }

  private addedFor(choice?: HistoryChoice): Resolver | undefined {
    return [...this.context.addedHistory].find(({ id }) => id === choice?.adapterId);
  }

  private places(): Whereabouts {
    const imported = this.context.extension.workspaceState.get<string>(this.importKey());
    return { catalog: readHistoryCatalog(this.root), imported };
  }

  private importKey(): string {
    return `imported:${this.root}`;
  }
}
