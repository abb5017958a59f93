// Every command in one table, and the rest of what activate.ts hands on.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { HistoryAdapter } from "../history/adapter";
import type { ViewType } from "./activate";
import { checkAgent, selectAgent } from "./agents";
import { newComparison, newComparisonAtCommit, restoreBuilder, runAgain } from "./builder/panel";
import { Context, type Command } from "./context";
import { readDiffFile } from "./diffs/provider";
import { applyFiles, applyResult, createBranch, deleteComparison } from "./results/adopt";
import { compareTrials, openChanges, openComparison } from "./results/inspect";
import { markTrial, regrade } from "./results/judge";
import type { Node } from "./results/nodes";
import { ComparisonTree } from "./results/tree";
import { cancel, resume, runManifest, runMoreTrials, showRequested, tryDemo } from "./running";
import { shareCommands } from "./share";
import { suiteCommands } from "./suite/commands";
import { restoreSuite } from "./suite/panel";
import { restoreWorkbench, workbenchCommands } from "./workbench/panel";

const WALKTHROUGHS_MS = 500;

function commandsOf(tree: ComparisonTree): Record<string, Command> {
  return {
    "forkpoint.newComparison": (context) => newComparison(context),
    "forkpoint.newComparisonAtCommit": newComparisonAtCommit,
    "forkpoint.replaySession": (context) => newComparison(context, { replay: true }),
    "forkpoint.runAgain": runAgain,
    "forkpoint.tryDemo": tryDemo,
    "forkpoint.runManifest": runManifest,
    "forkpoint.resume": resume,
    "forkpoint.runMoreTrials": runMoreTrials,
    "forkpoint.cancel": cancel,
    "forkpoint.selectAgent": selectAgent,
    "forkpoint.checkAgent": checkAgent,
    "forkpoint.openComparison": openComparison,
    "forkpoint.openChanges": openChanges,
    "forkpoint.compareTrials": compareTrials,
    "forkpoint.regrade": regrade,
    "forkpoint.markTrial": markTrial,
    "forkpoint.applyResult": applyResult,
    "forkpoint.applyFiles": applyFiles,
    "forkpoint.createBranch": createBranch,
    "forkpoint.deleteComparison": deleteComparison,
    "forkpoint.refresh": () => tree.refresh(),
    "forkpoint.showOlder": (_, root: string) => tree.showOlder(root),
    "forkpoint.showLog": ({ log }) => log.show(),
    "forkpoint.getStarted": getStarted,
    ...workbenchCommands,
    ...suiteCommands,
    ...shareCommands,
  };
}

async function getStarted({ extension }: Context): Promise<void> {
  const walkthrough = `${extension.extension.id}#getStarted`;
  const open = () =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthrough);
  // The first walkthrough of a window opens before VS Code has read those of extensions.
  await open();
  await sleep(WALKTHROUGHS_MS);
  await open();
}

type Restore = (context: Context, panel: vscode.WebviewPanel, state: unknown) => Promise<unknown>;

const RESTORERS: Record<ViewType, Restore> = {
  "forkpoint.builder": restoreBuilder,
  "forkpoint.workbench": restoreWorkbench,
  "forkpoint.suite": restoreSuite,
};

export type Forkpoint = ReturnType<typeof start>;

export function start(
  extension: vscode.ExtensionContext,
  view: vscode.TreeView<Node>,
  treeChanged: vscode.EventEmitter<Node | undefined>,
) {
  const context = new Context(extension);
  const tree = context.own(new ComparisonTree(context, view, treeChanged));
  const commands = commandsOf(tree);
  return {
    tree,
    async run(id: string, args: unknown[]): Promise<void> {
      const command = commands[id];
      if (!command)
        throw new Error(`package.json names ${id}, but the table of commands does not.`);
      try {
        await command(context, ...(args as never[]));
      } catch (error) {
        context.report(error);
      }
    },
    async restore(viewType: ViewType, panel: vscode.WebviewPanel, state: unknown): Promise<void> {
      try {
        await RESTORERS[viewType](context, panel, state);
      } catch (error) {
        panel.dispose();
        context.report(error);
      }
    },
    readFile: (uri: vscode.Uri) => readDiffFile(context, uri),
    showRequested: (folder: string, path: string) =>
      context.inBackground(showRequested(context, folder, path)),
    /** Lets another extension offer its own past sessions in the Builder. */
    addHistoryAdapter(adapter: HistoryAdapter): vscode.Disposable {
      context.addedHistory.add(adapter);
      return new vscode.Disposable(() => context.addedHistory.delete(adapter));
    },
  };
}
