// A comparison as a tab's content. It follows the log on disk, so it neither knows nor cares which
// process is writing it.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { roleOf } from "../../evidence/comparability";
import type { Attempt, Comparison } from "../../evidence/comparison";
import { messageOf } from "../../platform/errors";
import type { ComparisonRequest } from "../../protocol/workbench";
import type { Project } from "../../runner/project";
import { followComparison } from "../../store/comparisons";
import { logPath, referencePath, trajectoryPath } from "../../store/store";
import type { Context } from "../context";
import { compareTrials, openChanges, openFileDiff, type Placement } from "../diffs/open";
import { uriOf } from "../diffs/provider";
import { titleOf } from "../notices";
import { targetOf } from "../targets";
import type { Content, Post, Subject } from "./tab";
import type { TraceSource } from "./trace-feed";

export class ComparisonContent implements Content {
  readonly subject: Subject;
  readonly title: string;
  private readonly id: string;
  private roles?: string[];

  constructor(
    private readonly context: Context,
    private readonly project: Project,
    private comparison: Comparison,
  ) {
    this.id = comparison.experimentId;
    this.subject = { type: "comparison", ...targetOf(project, this.id) };
    this.title = titleOf(comparison.definition.request);
  }

  start(post: Post, signal: AbortSignal): void {
    const { runs, comparisonsChanged } = this.context;
    // The fold shares what did not change, so only new objects need to be sent.
    const sent = new WeakSet<Attempt>();
    const postComparison = (latest: Comparison) => {
      const { attempts, ...head } = (this.comparison = latest);
      const changed = attempts.filter((attempt) => !sent.has(attempt));
      for (const attempt of changed) sent.add(attempt);
      post({ type: "comparison", head, changed });
    };
    const postOwnership = () => post({ type: "ownership", runsHere: runs.isRunning(this.id) });
    const postFailure = (error: unknown) => post({ type: "failure", message: messageOf(error) });

    postOwnership();
    const subscriptions = vscode.Disposable.from(
      followComparison(this.project.store, this.id, postComparison, postFailure),
      runs.onDidChange(postOwnership),
      comparisonsChanged.event(() => {
        if (!existsSync(logPath(this.project.store, this.id)))
          postFailure("This comparison was deleted.");
      }),
    );
    signal.addEventListener("abort", () => void subscriptions.dispose());
  }

  traceSource(traceId: string): TraceSource {
    const { store } = this.project;
    const { lanes } = this.comparison.definition;
    if (lanes.some(({ id, origin }) => id === traceId && origin === "observed")) {
      const path = referencePath(store, this.comparison, traceId);
      return { path, owner: () => ({ name: "Reference" }), isGrowing: () => false };
    }
    return {
      path: trajectoryPath(store, this.trial(traceId).attempt),
      owner: () => ({ name: this.trial(traceId).name, trial: this.trial(traceId) }),
      isGrowing: () => ["preparing", "working"].includes(this.trial(traceId).attempt.stage ?? ""),
    };
  }

  async handle(request: ComparisonRequest, placement: Placement): Promise<void> {
    switch (request.type) {
      case "roles":
        this.roles = request.laneIds;
        return;
      case "command": {
        const { laneId, trial } = request.runId ? this.trial(request.runId).attempt : {};
        const target = { ...targetOf(this.project, this.id), laneId, trial };
        return vscode.commands.executeCommand(`forkpoint.${request.command}`, target);
      }
      case "answer":
        this.context.runs.answer(this.id, request);
        return;
      case "open-changes":
        return request.file
          ? openFileDiff(this.trial(request.runId), request.file, placement)
          : openChanges(this.trial(request.runId), placement);
      case "compare-trials": {
        const { left, right, file } = request;
        return compareTrials(this.trial(left), this.trial(right), file, placement);
      }
      case "open-log": {
        const { runId, contractHash, checkId } = request;
        const grades = runId ? this.trial(runId).attempt.grades : this.comparison.checkpointGrades;
        const log = grades[contractHash]?.checks.find(({ id }) => id === checkId)?.log;
        if (!log) throw new Error(`The check "${checkId}" kept no output.`);
        return this.openArtifact(log, placement);
      }
      case "open-setup-log": {
        const { artifactDirectory } = this.trial(request.runId).attempt;
        return this.openArtifact(`${artifactDirectory}/setup.log`, placement);
      }
    }
  }

  /** Closing the tab cancels the comparison, unless a suite is running it as one of its tasks. */
  dispose(): void {
    if (!this.comparison.suite) this.context.runs.cancel(this.id);
  }

  private trial(runId: string) {
    const { project, comparison } = this;
    const attempt = comparison.attempts.find((each) => each.runId === runId);
    if (!attempt) throw new Error(`The comparison has no trial "${runId}".`);
    const role = roleOf(comparison.definition, attempt.laneId, this.roles);
    return { project, comparison, attempt, name: `${role}, trial ${attempt.trial}` };
  }

  private async openArtifact(artifact: string, placement: Placement): Promise<void> {
    const uri = uriOf(artifact, { type: "artifact", root: this.project.repository.root, artifact });
    await vscode.commands.executeCommand("vscode.open", uri, placement);
  }
}
