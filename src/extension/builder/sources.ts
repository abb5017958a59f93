// The past sessions that one Builder can replay. Nothing is read until the user opens the picker.
import * as vscode from "vscode";
import type { HistoryChoice } from "../../evidence/draft";
import type { HistoryAdapter, PastRun } from "../../history/adapter";
import { fileAdapter, historyAdapters } from "../../history/adapters";
import { messageOf } from "../../platform/errors";
import type { HistorySource } from "../../protocol/builder";
import type { Project } from "../../runner/project";
import type { Context } from "../context";
import { readHistoryCatalog } from "../settings";

export class HistorySources {
  /** Kept, as they remember where they found each session. */
  private builtIn?: HistoryAdapter[];
  private lastResolved?: { key: string; past: PastRun };

  constructor(
    private readonly context: Context,
    private readonly project: Project,
  ) {}

  /** One source that cannot be read does not hide the others. */
  list(): Promise<HistorySource[]> {
    this.builtIn = this.lastResolved = undefined;
    return Promise.all(
      this.standing().map(async (adapter) => {
        const source = { adapterId: adapter.id, label: adapter.label };
        return adapter.list().then(
          (items) => ({ ...source, items }),
          (error: unknown) => ({ ...source, items: [], problem: messageOf(error) }),
        );
      }),
    );
  }

  /** Also the last imported file, which the draft's Reference may come from. */
  adapters(): HistoryAdapter[] {
    const imported = this.imported();
    const files = imported ? [fileAdapter(this.project.repository, imported)] : [];
    return [...this.standing(), ...files];
  }

  /** For previews, which follow every edit and would otherwise read the session each time. */
  remembering(): HistoryAdapter[] {
    return this.adapters().map((adapter) => ({
      id: adapter.id,
      label: adapter.label,
      list: () => adapter.list(),
      resolve: async (itemId, turn) => {
        const key = JSON.stringify([adapter.id, itemId, turn]);
        if (this.lastResolved?.key === key) return this.lastResolved.past;
        const past = await adapter.resolve(itemId, turn);
        this.lastResolved = { key, past };
        return past;
      },
    }));
  }

  async pickFile(): Promise<string | undefined> {
    const defaultUri = vscode.Uri.file(this.project.repository.root);
    const files = await vscode.window.showOpenDialog({ title: "Import a Session", defaultUri });
    return files?.[0]?.fsPath;
  }

  /** Replaces the earlier import only if the file can be replayed. */
  async import(path: string): Promise<HistoryChoice> {
    const adapter = fileAdapter(this.project.repository, path);
    const [item] = await adapter.list();
    const itemId = item?.id ?? "";
    await adapter.resolve(itemId);
    await this.context.extension.workspaceState.update(this.importKey(), path);
    return { adapterId: adapter.id, itemId };
  }

  private standing(): HistoryAdapter[] {
    const catalog = readHistoryCatalog(this.project.repository.root);
    this.builtIn ??= historyAdapters({ ...this.project, catalog });
    return [...this.builtIn, ...this.context.addedHistory];
  }

  private imported(): string | undefined {
    return this.context.extension.workspaceState.get<string>(this.importKey());
  }

  private importKey(): string {
    return `imported:${this.project.repository.root}`;
  }
}
