// The checks that need VS Code's own API. They run in order, in one extension host.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const { results, experimentId, argv } = JSON.parse(process.env.FORKPOINT_SUITE);
const extension = vscode.extensions.getExtension("forkpoint.forkpoint");
const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
const trial = { root, experimentId, laneId: "candidate", trial: 1 };
const execute = vscode.commands.executeCommand;
const activeTab = () => vscode.window.tabGroups.activeTabGroup.activeTab;

const CASES = {
  async "activation loads the small bundle only"() {
    assert.equal(extension.isActive, false);
    await extension.activate();
    assert.ok(loadedBytes() < 20_000);
    await execute("forkpoint.refresh");
    assert.ok(loadedBytes() > 100_000);
  },

  async "every command that a menu or a link names exists"() {
    const manifest = JSON.stringify(extension.packageJSON.contributes);
    const named = [...manifest.matchAll(/command"?:"?(forkpoint\.[\w.]+)/g)].map(([, id]) => id);
    const registered = await vscode.commands.getCommands();
    const table = loadedBundles()
      .map((path) => readFileSync(path, "utf8"))
      .join();
    const isMissing = (id) => !registered.includes(id) || !table.includes(`"${id}"`);
    assert.deepEqual([...new Set(named)].filter(isMissing), ["forkpoint.comparisons.focus"]);
  },

  "a workspace cannot set the agent"() {
    assert.deepEqual(vscode.workspace.getConfiguration("forkpoint").get("agent"), argv);
  },

  async "the Builder and the Workbench open in tabs"() {
    await execute("forkpoint.newComparison");
    await until(() => activeTab()?.label === "New Comparison");
    await execute("forkpoint.openComparison", trial);
    await until(() => activeTab()?.label.includes("Make sum() add"));
  },

  async "a trial's file opens as a read-only diff against the checkpoint"() {
    await execute("forkpoint.openChanges", { ...trial, path: "sum.js" });
    await until(() => activeTab()?.input instanceof vscode.TabInputTextDiff);
    const { original, modified } = activeTab().input as vscode.TabInputTextDiff;
    assert.match((await vscode.workspace.openTextDocument(original)).getText(), /a - b/);
    assert.match((await vscode.workspace.openTextDocument(modified)).getText(), /a \+ b/);
    await assert.rejects(async () => vscode.workspace.fs.writeFile(modified, Buffer.from("")));
  },

  async "a manifest is validated and completed from its schema"() {
    const file = vscode.Uri.file(join(root, "try.experiment.json"));
    writeFileSync(file.fsPath, '{\n  // A comment.\n  "lanez": [],\n  \n}');
    await vscode.window.showTextDocument(file);
    const messages = () => vscode.languages.getDiagnostics(file).map(({ message }) => message);
    await until(() => messages().includes("Property lanez is not allowed."));
    assert.ok(!messages().some((message) => /comments/i.test(message)));
    const { items } = await execute<vscode.CompletionList>(
      "vscode.executeCompletionItemProvider",
      file,
      new vscode.Position(3, 2),
    );
    assert.ok(items.some(({ label }) => label === "checkpointRef"));
  },
};

export async function run() {
  const outcomes = {};
  for (const [name, check] of Object.entries(CASES)) {
    try {
      await check();
      outcomes[name] = "passed";
    } catch (error) {
      outcomes[name] = error.stack;
    }
  }
  writeFileSync(results, JSON.stringify(outcomes));
}

function loadedBundles() {
  const dist = join(extension.extensionPath, "dist/");
  const paths = Object.keys(createRequire(__filename).cache);
  return paths.filter((path) => path.startsWith(dist));
}

function loadedBytes() {
  return loadedBundles().reduce((sum, path) => sum + statSync(path).size, 0);
}

async function until(holds: () => unknown) {
  const deadline = Date.now() + 30_000;
  while (!holds()) {
    assert.ok(Date.now() < deadline, `It never came true: ${holds}`);
    await sleep(100);
  }
}
