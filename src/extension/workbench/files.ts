// Tabs on files that belong to no comparison: two sessions, or a frozen result.
import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { FrozenResult } from "../../evidence/frozen-result";
import { readDocument } from "../../platform/documents";
import type { SessionSummary } from "../../protocol/workbench";
import { startJob } from "../../worker/client";
import type { Context } from "../context";
import { plainText } from "../notices";
import type { Content } from "./tab";

/** The two files selected in the Explorer, or else what the user picks in two dialogs. */
export async function pickSessions(selected: vscode.Uri[] = []) {
  const first = selected[0]?.fsPath ?? (await pickFile("First session"));
  const second = first && (selected[1]?.fsPath ?? (await pickFile("Second session", first)));
  return first && second ? ([first, second] satisfies [string, string]) : undefined;
}

export async function pickFile(title: string, near?: string): Promise<string | undefined> {
  const defaultUri = near
    ? vscode.Uri.file(dirname(near))
    : vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, defaultUri }))?.[0]?.fsPath;
}

/** A worker rewrites each session as a trajectory, which then reads like any trial's. */
export async function sessionsContent(context: Context, paths: [string, string]): Promise<Content> {
  const folder = await mkdtemp(join(tmpdir(), "forkpoint-sessions-"));
  // A closing window does not wait for promises.
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const removal = context.own(new vscode.Disposable(remove));
  const spool = async (path: string, traceId: string): Promise<SessionSummary> => {
    const job = startJob(tmpdir(), "spoolSession", { path, into: join(folder, traceId) });
    return { ...(await job.done), traceId, name: basename(path) };
  };
  try {
    const sessions = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Reading the sessions" },
      () => Promise.all([spool(paths[0], "First"), spool(paths[1], "Second")]),
    );
    return {
      subject: { type: "sessions", paths },
      title: plainText(sessions.map(({ name }) => name).join(" ↔ ")),
      start: (post) => post({ type: "sessions", sessions }),
      traceSource(traceId) {
        const session = sessions.find((each) => each.traceId === traceId);
        const path = join(folder, traceId);
        return session && { path, owner: () => session, isGrowing: () => false };
      },
      dispose: () => void removal.dispose(),
    };
  } catch (error) {
    removal.dispose();
    throw error;
  }
}

export async function resultsContent(path: string): Promise<Content> {
  const result = await readDocument(path, FrozenResult, "result");
  return {
    subject: { type: "results", path },
    title: plainText(`Results: ${basename(path)}`),
    start: (post) => post({ type: "results", result }),
  };
}
