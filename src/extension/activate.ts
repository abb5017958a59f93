// The entry point only registers. All else is in a second bundle, which loads on first use.
import { createRequire } from "node:module";
import * as vscode from "vscode";
import type { Forkpoint } from "./commands";
import type { Node } from "./results/nodes";

type Api = Pick<Forkpoint, "addHistoryAdapter">;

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
      getChildren: (node) => load().tree.childrenOf(node),
      getTreeItem: (node) => load().tree.itemOf(node),
    },
  });
  let loaded: Forkpoint | undefined;
  const load = (): Forkpoint => {
    const bundle = createRequire(__filename)("./commands.js") as typeof import("./commands");
    return (loaded ??= bundle.start(extension, view, treeChanged));
  };

  const { commands } = (extension.extension.packageJSON as PackageJson).contributes;
  extension.subscriptions.push(
    treeChanged,
    view,
    ...commands.map(({ command }) =>
      vscode.commands.registerCommand(command, (...args: unknown[]) => load().run(command, args)),
    ),
    ...PANELS.map((viewType) =>
      vscode.window.registerWebviewPanelSerializer(viewType, {
        deserializeWebviewPanel: (panel, state) => load().restore(viewType, panel, state),
      }),
    ),
    vscode.workspace.registerFileSystemProvider(
      "forkpoint",
      readOnlyFiles((uri) => load().readFile(uri)),
      { isReadonly: true, isCaseSensitive: true },
    ),
  );

  // `forkpoint demo --open` leaves this file to say which comparison the window should show.
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const request = vscode.Uri.joinPath(uri, ".git/forkpoint/show");
    vscode.workspace.fs.stat(request).then(
      () => load().showRequested(uri.fsPath, request.fsPath),
      () => undefined,
    );
  }
  return { addHistoryAdapter: (adapter) => load().addHistoryAdapter(adapter) };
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
