// Compare: Build Suite from History.
import { basename } from "node:path";
import * as vscode from "vscode";
import { suggestCommands } from "../../grading/suggest";
import { FromMiningPage, type MiningView } from "../../protocol/suite";
import type { Project } from "../../runner/project";
import { suiteAt, type Recipe } from "../../suite/file";
import type { Context } from "../context";
import { runJob } from "../jobs";
import { createPanel, showPage } from "../webview";

const TITLE = "Build Suite from History";

export async function buildSuite(context: Context, project: Project, path: string): Promise<void> {
  const recipe = await askRecipe(project, path);
  const mined =
    recipe && (await runJob(project, "Building the suite", "mineSuite", { path, recipe }));
  if (!mined) return;

  const { findings, suite } = mined;
  const view: MiningView = {
    type: "mining",
    name: basename(path),
    findings,
    hasTasks: suite.tasks.length > 0,
  };
  const file = vscode.Uri.file(path);
  const panel = createPanel("forkpoint.mining", "Mined Tasks");
  panel.iconPath = new vscode.ThemeIcon("history");
  const post: (message: MiningView) => void = showPage(panel, {
    script: "suite",
    incoming: FromMiningPage,
    onReady: () => post(view),
    onMessage: ({ type }) =>
      type === "run-suite"
        ? vscode.commands.executeCommand("forkpoint.runSuite", file)
        : vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.Beside }),
    onError: (error) => context.report(error),
  });
}

/** The user sees every command before it runs, those of an existing suite too. */
async function askRecipe({ repository }: Project, path: string): Promise<Recipe | undefined> {
  const [suite, suggested] = await Promise.all([
    suiteAt(path, {}),
    suggestCommands(repository.root),
  ]);
  const known = suite.grading?.checks.map(({ command }) => command).join(" && ");
  const command = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "The command that runs the tests",
    value: known ?? suggested.checks.join(" && "),
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : "Give a command, such as npm test."),
  });
  if (!command) return undefined;
  const setup = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "The command that prepares a fresh checkout, if it needs one",
    value: known ? suite.setup : suggested.setup,
    ignoreFocusOut: true,
  });
  if (setup === undefined) return undefined;
  return {
    setup: setup.trim(),
    grading: command === known ? undefined : { checks: [{ command }] },
  };
}
