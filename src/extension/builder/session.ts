// The host's side of one Builder. It only relays between the page and a worker.
import pLimit from "p-limit";
import * as vscode from "vscode";
import type { Draft, HistoryChoice } from "../../evidence/draft";
import { DEFAULT_PROTECTED } from "../../grading/protect";
import { messageOf } from "../../platform/errors";
import type {
  BuilderPlace,
  BuilderStatus,
  FromBuilder,
  Pickable,
  ToBuilder,
} from "../../protocol/builder";
import type { Project } from "../../runner/project";
import { Worker, type Job } from "../../worker/client";
import type { Context } from "../context";
import { launchComparison } from "../running";
import { AgentWatch } from "./agent";
import { loadDraft, remainsOf, saveDraft, suggestionFor } from "./drafts";
import { pickFolder, pickRevision } from "./pickers";
import { HistorySources } from "./sources";

/** What the command that opened the Builder asks of it. */
export interface Wish {
  at?: string;
  replay?: boolean;
}

interface Page {
  post(message: ToBuilder): void;
  close(): void;
}

const TYPING_PAUSE_MS = 150;

export class BuilderSession implements vscode.Disposable {
  private readonly agent: AgentWatch;
  private readonly worker: Worker;
  private readonly sources: HistorySources;
  private readonly previews = pLimit(1);
  private readonly resolutions = pLimit(1);
  private previewTimer?: NodeJS.Timeout;
  private draft?: Draft;
  private trying?: { basis: string; job: Job<unknown> };
  private isLocking = false;

  constructor(
    private readonly context: Context,
    private readonly project: Project,
    private readonly place: BuilderPlace,
    private readonly page: Page,
    private wish: Wish,
  ) {
    this.worker = new Worker(project.repository.root);
    this.sources = new HistorySources(context, project.repository.root, this.worker);
    this.agent = new AgentWatch(project, place, (agent) => {
      this.show({ agent });
      this.refresh();
    });
  }

  /** The page has loaded and knows nothing yet. */
  async start(): Promise<void> {
    await this.sendDraft();
    await this.agent.probe();
  }

  async reopen(wish: Wish): Promise<void> {
    this.wish = wish;
    if (wish.at ?? wish.replay) await this.sendDraft();
  }

  async receive(message: FromBuilder): Promise<void> {
    switch (message.type) {
      case "edit":
        return this.edit(message.draft);
      case "lock":
        return this.lock(message.draft);
      case "try-checks":
        return this.tryChecks(message.draft);
      case "stop-checks": {
        this.forgetChecks();
        return;
      }
      case "pick":
        return this.pick(message.what);
      case "list-history":
        return this.listHistory();
      case "resolve-history":
        return this.resolve(() => Promise.resolve(message.choice));
      case "import-history": {
        const path = await this.sources.pickFile();
        return path ? this.resolve(() => this.sources.import(path)) : undefined;
      }
      case "agent":
        return this.agent.act(message.action);
    }
  }

  /** Previews the draft again, as its files may have changed. */
  refresh(): void {
    clearTimeout(this.previewTimer);
    this.previewTimer = setTimeout(() => {
      if (this.previews.pendingCount === 0) void this.previews(() => this.preview());
    }, TYPING_PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.previewTimer);
    this.forgetChecks();
    this.agent.dispose();
    this.worker.close();
    if (this.place.basedOn) this.context.inBackground(saveDraft(this.context, this.place));
  }

  private async sendDraft(): Promise<void> {
    const { context, project, place } = this;
    const suggestion = await suggestionFor(project);
    const draft = await loadDraft(context, project, place, suggestion);
    const { at = draft.at, replay = false } = this.wish;
    this.wish = {};
    const suggested = { suggestedChecks: suggestion.checks, defaultProtected: DEFAULT_PROTECTED };
    const opening = { place, draft: { ...draft, at }, replay, ...suggested };
    this.page.post({ type: "open", opening });
  }

  private async edit(draft: Draft): Promise<void> {
    if (this.isLocking) return;
    this.draft = draft;
    if (this.trying && this.trying.basis !== basisOfChecks(draft)) this.forgetChecks();
    this.show({ lock: { state: "open" } });
    this.refresh();
    await saveDraft(this.context, this.place, draft);
  }

  private async preview(): Promise<void> {
    const { draft, agent } = this;
    if (!draft) return;
    let preview: BuilderStatus["preview"];
    try {
      const whereabouts = await this.sources.whereaboutsOf(draft.reference);
      const input = { ...whereabouts, draft, offer: agent.ready?.offer };
      preview = await this.worker.start("preview", input).done;
    } catch (error) {
      preview = { scenario: "new-request", problems: [this.failure(error).message], warnings: [] };
    }
    if (draft === this.draft) this.show({ preview });
  }

  private async lock(draft: Draft): Promise<void> {
    const { context, project, place } = this;
    const agent = this.agent.ready;
    if (this.isLocking || !agent) return;
    this.isLocking = true;
    this.show({ lock: { state: "locking" } });
    let experimentId: string;
    try {
      const input = { ...(await this.sources.wholeOf(draft.reference)), draft, offer: agent.offer };
      experimentId = await this.worker.start("lock", input).done;
    } catch (error) {
      this.isLocking = false;
      this.show({ lock: this.failure(error) });
      return;
    }
    this.show({ lock: { state: "locked" } });
    await saveDraft(context, place, remainsOf(draft));
    const options = { launch: agent.launch, worker: this.worker };
    await launchComparison(context, project, experimentId, options).finally(() =>
      this.page.close(),
    );
  }

  private async tryChecks(draft: Draft): Promise<void> {
    this.forgetChecks();
    const input = { ...(await this.sources.whereaboutsOf(draft.reference)), draft };
    const job = this.worker.start("tryChecks", input);
    this.trying = { basis: basisOfChecks(draft), job };
    this.show({ checks: { state: "running" } });
    const checks = await job.done.then(
      (grade) => ({ state: "graded", grade }) as const,
      (error: unknown) => this.failure(error),
    );
    if (this.isTrying(job)) this.show({ checks });
  }

  private isTrying(job: Job<unknown>): boolean {
    return this.trying?.job === job;
  }

  private forgetChecks(): void {
    this.trying?.job.cancel();
    this.trying = undefined;
    this.show({ checks: { state: "idle" } });
  }

  private async pick(what: Pickable): Promise<void> {
    let value: string | undefined;
    try {
      value = await { revision: pickRevision, folder: pickFolder }[what](this.project.repository);
    } finally {
      this.page.post({ type: "picked", value });
    }
  }

  private async listHistory(): Promise<void> {
    this.show({ history: { state: "loading" }, resolution: { state: "idle" } });
    try {
      this.show({ history: { state: "listed", sources: await this.sources.list() } });
    } catch (error) {
      this.show({ history: this.failure(error) });
    }
  }

  /** The page takes a choice only once it has resolved, so a failure leaves the earlier one. */
  private resolve(choose: () => Promise<HistoryChoice>): Promise<void> {
    return this.resolutions(async () => {
      this.show({ resolution: { state: "resolving" } });
      try {
        const choice = await choose();
        const input = { ...(await this.sources.whereaboutsOf(choice)), choice };
        const request = await this.worker.start("pastRequest", input).done;
        this.page.post({ type: "resolved", choice, request });
        this.show({ resolution: { state: "idle" } });
      } catch (error) {
        this.show({ resolution: this.failure(error) });
      }
    });
  }

  private show(status: Partial<BuilderStatus>): void {
    this.page.post({ type: "status", status });
  }

  private failure(error: unknown) {
    this.context.log.warn(error instanceof Error ? (error.stack ?? "") : messageOf(error));
    return { state: "failed", message: messageOf(error) } as const;
  }
}

/** All of a draft that the checks' outcome on the untouched checkpoint depends on. */
function basisOfChecks({ at, reference, setup, copy, grading }: Draft): string {
  return JSON.stringify([at, reference, setup, copy, grading]);
}
