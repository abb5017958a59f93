// One Workbench tab, whatever it shows: serves its traces, and remembers its subject for a reload.
import { randomUUID } from "node:crypto";
import { Type, type Static } from "@sinclair/typebox";
import { Value } from "@sinclair/typebox/value";
import * as vscode from "vscode";
import { Id, tagged, Text } from "../../evidence/shapes";
import {
  FromWorkbench,
  TraceRequest,
  type ComparisonRequest,
  type ToWorkbench,
  type TrialFocus,
} from "../../protocol/workbench";
import type { Context } from "../context";
import { openEdits, type Placement } from "../diffs/open";
import { uriOf } from "../diffs/provider";
import { showPage } from "../webview";
import { TraceFeed, type TraceSource } from "./trace-feed";

const Subject = Type.Union([
  tagged("comparison", { root: Text, experimentId: Id }),
  tagged("sessions", { paths: Type.Tuple([Text, Text]) }),
  tagged("results", { path: Text }),
]);
export type Subject = Static<typeof Subject>;

/** What a tab shows. */
export interface Content {
  subject: Subject;
  title: string;
  /** Tells a page that has just loaded all it needs. `signal` aborts when that page goes. */
  start(post: Post, signal: AbortSignal): void;
  traceSource?(traceId: string): TraceSource | undefined;
  handle?(request: ComparisonRequest, placement: Placement): Promise<void> | void;
  /** The tab has closed. */
  dispose?(): void;
}

export type Post = (message: ToWorkbench) => void;

/** A page saves only its tab's id. What the tab shows, paths included, stays with the host. */
const SavedState = Type.Object({ tabId: Text });
const storageKey = (tabId: string) => `workbench.v1.${tabId}`;

export function savedTab({ extension }: Context, state: unknown) {
  if (!Value.Check(SavedState, state)) return undefined;
  const subject = extension.workspaceState.get(storageKey(state.tabId));
  return Value.Check(Subject, subject) ? { tabId: state.tabId, subject } : undefined;
}

/** Returns the way to bring a trial into focus, which also works before the page has loaded. */
export function showTab(
  context: Context,
  panel: vscode.WebviewPanel,
  content: Content,
  tabId: string = randomUUID(),
): (focus: TrialFocus) => void {
  const { workspaceState } = context.extension;
  const feeds = new Map<string, TraceFeed>();
  let page = new AbortController();
  let focus: TrialFocus | undefined;

  function onReady() {
    page.abort();
    page = new AbortController();
    feeds.clear();
    post({ type: "identity", tabId });
    if (focus) post({ type: "focus", focus });
    content.start(post, page.signal);
  }

  async function onMessage(message: FromWorkbench) {
    const placement = beside(panel);
    if (!Value.Check(TraceRequest, message)) return content.handle?.(message, placement);
    const source = content.traceSource?.(message.traceId);
    if (!source) throw new Error(`This tab has no trace "${message.traceId}".`);
    const feed = feeds.get(message.traceId) ?? new TraceFeed(source);
    feeds.set(message.traceId, feed);
    const answer = await serve(feed, message, placement, page.signal);
    if (answer) post(answer);
  }

  const post: Post = showPage(panel, {
    script: "workbench",
    incoming: FromWorkbench,
    onReady,
    onMessage,
    onError: (error) => context.report(error),
  });
  panel.iconPath = new vscode.ThemeIcon("git-compare");
  context.inBackground(workspaceState.update(storageKey(tabId), content.subject));
  panel.onDidDispose(() => {
    page.abort();
    context.inBackground(workspaceState.update(storageKey(tabId), undefined));
    content.dispose?.();
  });
  return (trial) => post({ type: "focus", focus: (focus = trial) });
}

async function serve(
  feed: TraceFeed,
  request: TraceRequest,
  placement: Placement,
  signal: AbortSignal,
): Promise<ToWorkbench | undefined> {
  const { traceId } = request;
  if (request.type === "read-trace") {
    const batch = await feed.next(signal);
    return batch && !signal.aborted ? { type: "trace", traceId, ...batch } : undefined;
  }
  const { callId } = request;
  if (request.type === "read-call") {
    return { type: "call", traceId, callId, body: await feed.bodyOf(callId) };
  }
  const { part } = request;
  const line = feed.lineOf(callId, part === "output" ? "output" : "input");
  if (!line) throw new Error(`The call has recorded no ${part}.`);
  const owner = feed.source.owner();
  if (part === "edits") await openEdits(line, owner, placement);
  else {
    const file = part === "input" ? "Input.txt" : "Output.txt";
    const uri = uriOf(`${owner.name}/${file}`, { type: "body", line });
    await vscode.commands.executeCommand("vscode.open", uri, placement);
  }
  return undefined;
}

/** The keyboard stays in the Workbench, so that one can walk from edit to edit. */
function beside({ viewColumn = vscode.ViewColumn.One }: vscode.WebviewPanel): Placement {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- columns count from 1
  return { viewColumn: viewColumn + 1, preserveFocus: true, preview: true };
}
