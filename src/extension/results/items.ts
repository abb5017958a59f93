// Comparisons → runs → trials → files as tree items. package.json's menus match `contextValue`.
import { basename, posix } from "node:path";
import * as vscode from "vscode";
import { describeLane, laneOf } from "../../evidence/attribution";
import type { FileChange } from "../../evidence/checkpoint";
import { roleOf } from "../../evidence/comparability";
import { stateOf, type Attempt, type Comparison } from "../../evidence/comparison";
import { endingOf, outcomeOf } from "../../evidence/outcome";
import { canRunMore } from "../../evidence/verdict";
import { canResume } from "../../protocol/looks";
import { titleOf } from "../notices";
import { attemptsAt, nameOfTrial } from "../targets";
import { comparisonLook, sentencesOf, trialLook } from "./looks";
import type { ComparisonNode, Node } from "./nodes";

/** VS Code takes a plain object wherever it takes its class. */
export type Item = Omit<vscode.TreeItem, never>;

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export function childrenWithin(comparison: Comparison, node: ComparisonNode): ComparisonNode[] {
  switch (node.kind) {
    case "comparison":
      return comparison.definition.lanes.map(({ id }) => ({ ...node, kind: "run", laneId: id }));
    case "run":
      return attemptsAt(comparison, node).map(({ trial }) => ({ ...node, kind: "trial", trial }));
    case "trial":
      return changesAt(comparison, node).map(({ path }) => ({ ...node, kind: "file", path }));
    case "file":
      return [];
  }
}

export function itemWithin(comparison: Comparison, node: ComparisonNode, runsHere: boolean): Item {
  const id = JSON.stringify([node.root, node.experimentId, node.laneId, node.trial, node.path]);
  if (node.kind === "comparison") return { id, ...comparisonItem(comparison, runsHere) };
  if (node.kind === "run") return { id, ...runItem(comparison, node) };
  const [attempt] = attemptsAt(comparison, node);
  const change = changesAt(comparison, node).find(({ path }) => path === node.path);
  if (change) return { id, ...fileItem(change, node) };
  return attempt ? { id, ...trialItem(comparison, attempt) } : { id, label: "" };
}

export function repositoryItem(root: string): Item {
  return {
    id: root,
    label: basename(root),
    tooltip: root,
    iconPath: new vscode.ThemeIcon("repo"),
    collapsibleState: Expanded,
  };
}

export function olderItem({ root, count }: Node & { kind: "older" }): Item {
  return {
    label: "Show Older",
    description: `${count} more`,
    iconPath: new vscode.ThemeIcon("ellipsis"),
    command: { command: "forkpoint.showOlder", title: "Show Older", arguments: [root] },
  };
}

export function unreadableItem({ experimentId }: ComparisonNode, why: string): Item {
  return {
    label: experimentId,
    description: "cannot be read",
    tooltip: why,
    iconPath: new vscode.ThemeIcon("warning"),
    contextValue: "unreadable",
  };
}

function comparisonItem(comparison: Comparison, runsHere: boolean): Item {
  const { icon, description, detail } = comparisonLook(comparison);
  const label = titleOf(comparison.definition.request);
  const state = stateOf(comparison);
  const isResting = !runsHere && state !== "running";
  return {
    label,
    description: `${description} · ${detail}`,
    tooltip: [label, detail, ...(state === "finished" ? sentencesOf(comparison) : [])].join("\n"),
    iconPath: icon,
    collapsibleState: Collapsed,
    contextValue: tags("comparison", {
      ours: runsHere,
      resting: isResting,
      extendable: isResting && canRunMore(comparison),
      regradable: isResting && !comparison.imported,
      resumable: isResting && canResume(comparison),
    }),
    accessibilityInformation: { label: `${label}, ${description}` },
  };
}

function runItem(comparison: Comparison, node: ComparisonNode & { kind: "run" }): Item {
  const { definition } = comparison;
  const attempts = attemptsAt(comparison, node);
  const outcomes = attempts.map((attempt) => outcomeOf(comparison, attempt)?.classification);
  const passed = outcomes.filter((outcome) => outcome === "passed").length;
  const judged = passed + outcomes.filter((outcome) => outcome === "failed").length;
  const tally = judged > 0 ? ` · ${passed} of ${judged} passed` : "";
  const label = roleOf(definition, node.laneId);
  const description = describeLane(definition, node.laneId) + tally;
  const isRecorded = laneOf(definition, node.laneId).origin === "observed";
  return {
    label,
    description,
    iconPath: new vscode.ThemeIcon(isRecorded ? "history" : "git-branch"),
    collapsibleState: attempts.length > 0 ? Expanded : None,
    contextValue: isRecorded ? "reference" : "run",
    accessibilityInformation: { label: `${label}, ${description}` },
  };
}

function trialItem(comparison: Comparison, attempt: Attempt): Item {
  const { icon, description } = trialLook(comparison, attempt);
  const label = `Trial ${attempt.trial}`;
  const name = nameOfTrial(comparison, attempt);
  const changed = Boolean(attempt.result?.changes.length);
  const notes = [endingOf(attempt).detail, attempt.mark?.note, attempt.result?.ref];
  return {
    label,
    description,
    tooltip: [`${name}: ${description}`, ...notes].filter(Boolean).join("\n"),
    iconPath: icon,
    collapsibleState: changed ? Collapsed : None,
    contextValue: tags("trial", { changed, ended: !attempt.stage }),
    accessibilityInformation: { label: `${name}, ${description}` },
  };
}

function fileItem(change: FileChange, node: ComparisonNode): Item {
  const { path, status, from, insertions, deletions = 0 } = change;
  const lines = insertions === undefined ? "binary" : `+${insertions} −${deletions}`;
  const what = from ? `renamed from ${from}` : status;
  const folder = path.includes("/") ? [posix.dirname(path)] : [];
  return {
    // The address only picks the icon. A file's own would also bring the working tree's badges.
    resourceUri: vscode.Uri.from({ scheme: "forkpoint", path: `/${path}` }),
    iconPath: vscode.ThemeIcon.File,
    label: posix.basename(path),
    description: [...folder, status === "modified" ? lines : `${what}, ${lines}`].join(" · "),
    tooltip: `${path}: ${what}, ${lines}`,
    contextValue: "file",
    command: { command: "forkpoint.openChanges", title: "Open Changes", arguments: [node] },
    accessibilityInformation: { label: `${path}, ${what}` },
  };
}

function changesAt(comparison: Comparison, node: ComparisonNode): FileChange[] {
  return attemptsAt(comparison, node)[0]?.result?.changes ?? [];
}

function tags(kind: string, flags: Record<string, boolean>): string {
  return [kind, ...Object.keys(flags).filter((flag) => flags[flag])].join(" ");
}
