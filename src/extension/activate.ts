// The entry point only registers. All else loads on first use.
import { setImmediate as breathe } from "node:timers/promises";
import * as vscode from "vscode";
import type { HistoryAdapter } from "../history/adapter";
import type { Forkpoint } from "./commands";
import type { Node } from "./results/nodes";

interface Api {
  addHistoryAdapter(adapter: HistoryAdapter): Promise<vscode.Disposable>;
}

interface PackageJson {
  contributes: { commands: { command: string }[] };
}

const PANELS = ["forkpoint.builder", "forkpoint.workbench", "forkpoint.suite"] as const;
export type ViewType = (typeof PANELS)[number];

export function activate(extension: vscode.ExtensionContext): Api {
  const treeChanged = new vscode.EventEmitter<Node | undefined>();
  const view: vscode.TreeView<Node> = vscode.window.createTreeView<Node>("forkpoint.comparisons", {
    canSelectMany: true,
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: treeChanged.event,
      getChildren: async (node) => (await load()).tree.childrenOf(node),
      getTreeItem: async (node) => (await load()).tree.itemOf(node),
    },
  });
  let loaded: Promise<Forkpoint> | undefined;
  const load = () =>
    (loaded ??= loadCommands().then(({ start }) => breathe(start(extension, view, treeChanged))));

  const { commands } = (extension.extension.packageJSON as PackageJson).contributes;
  extension.subscriptions.push(
    treeChanged,
    view,
    ...commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (...args: unknown[]) =>
        (await load()).run(command, args),
      ),
    ),
    ...PANELS.map((viewType) =>
      vscode.window.registerWebviewPanelSerializer(viewType, {
        deserializeWebviewPanel: async (panel, state) =>
          (await load()).restore(viewType, panel, state),
      }),
    ),
    vscode.workspace.registerFileSystemProvider(
      "forkpoint",
      readOnlyFiles(async (uri) => (await load()).readFile(uri)),
      { isReadonly: true, isCaseSensitive: true },
    ),
  );

  // `forkpoint demo --open` leaves this file to say which comparison the window should show.
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const request = vscode.Uri.joinPath(uri, ".git/forkpoint/show");
    vscode.workspace.fs.stat(request).then(
      async () => (await load()).showRequested(uri.fsPath, request.fsPath),
      () => undefined,
    );
  }
  return { addHistoryAdapter: async (adapter) => (await load()).addHistoryAdapter(adapter) };
}

/** Evaluated at once, the code would stall every extension. So its large parts come one by one. */
async function loadCommands() {
  const parts = [
    () => import("../evidence/problems"),
    () => import("../platform/documents"),
    () => import("../store/owners"),
    () => import("../store/comparisons"),
    () => import("../evidence/compare-set"),
    () => import("../agent/presets"),
    () => import("../checkpoint/open"),
    () => import("../history/session-file"),
    () => import("../runner/results"),
    () => import("./results/looks"),
    () => import("./workbench/panel"),
    () => import("./builder/panel"),
    () => import("./suite/commands"),
  ];
  for (const load of parts) await breathe(await load());
  return breathe(await import("./commands"));
}

function readOnlyFiles(
  readFile: (uri: vscode.Uri) => Promise<Uint8Array>,
): vscode.FileSystemProvider {
  const refuse = (uri: vscode.Uri) => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  return {
    readFile,
    stat: async (uri) => {
      const { length: size } = await readFile(uri);
      return { type: vscode.FileType.File, ctime: 0, mtime: 0, size };
    },
    onDidChangeFile: () => vscode.Disposable.from(),
    watch: () => vscode.Disposable.from(),
    readDirectory: refuse,
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
}
