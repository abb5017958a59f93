// Choosing the agent, checking it, and leading the user to its own way of signing in.
import { homedir, tmpdir } from "node:os";
import { quote } from "shell-quote";
import * as vscode from "vscode";
import { installedPresets, launchOf, locateAgent, PRESETS, type Preset } from "../agent/presets";
import type { AgentLaunch } from "../agent/session";
import { messageOf } from "../platform/errors";
import { startJob } from "../worker/client";
import type { Context } from "./context";
import { offer, plainText } from "./notices";
import { readAgent, requireLaunch, writeAgent } from "./settings";

type AgentItem = vscode.QuickPickItem & { preset?: Preset; isMissing?: boolean };

export async function selectAgent(context: Context): Promise<void> {
  const options = { title: "Select Agent", placeHolder: "Which agent should run the trials?" };
  const item = await vscode.window.showQuickPick(agentItems(), options);
  if (!item) return;
  const agent = item.preset?.id ?? (await askCommand());
  if (!agent) return;
  await writeAgent(agent);
  if (item.preset && item.isMissing) context.inBackground(offerInstall(item.preset));
}

export async function checkAgent(context: Context): Promise<void> {
  const launch = await requireLaunch();
  if (!launch) return;
  const progress = { location: vscode.ProgressLocation.Notification, title: "Checking the agent" };
  const {
    lines,
    problem,
    signInArgv: argv,
  } = await vscode.window.withProgress(progress, () => startCheck(launch).done);
  for (const line of lines) context.log.info(line);

  const detail = { modal: true, detail: lines.slice(0, -1).join("\n") };
  const pressed = problem
    ? await vscode.window.showWarningMessage(
        plainText(problem),
        detail,
        argv ? "Sign In" : "Select Agent",
      )
    : await vscode.window.showInformationMessage("The agent is ready.", detail);
  if (!pressed) return;
  if (!argv) return selectAgent(context);
  await signIn(argv);
  await checkAgent(context);
}

/** In a worker, since loading the ACP library would stall the extension host. */
export function startCheck(launch: AgentLaunch) {
  return startJob(tmpdir(), "checkAgent", launch);
}

/** Runs the agent's own sign-in in a terminal, with no shell between, and waits for it to end. */
export async function signIn(argv: string[]): Promise<void> {
  const located = await locateAgent({ argv }, process.env);
  const [shellPath, ...shellArgs] = located.argv;
  const options = { name: "Agent sign-in", shellPath, shellArgs, env: located.env, cwd: homedir() };
  const terminal = vscode.window.createTerminal({ ...options, isTransient: true });
  terminal.show();
  await new Promise<void>((resolve) => {
    const closing = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      closing.dispose();
      resolve();
    });
  });
}

async function agentItems(): Promise<AgentItem[]> {
  const installed = await installedPresets();
  const current = readAgent();
  const heading = (label: string) => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const itemOf = (preset: Preset): AgentItem => {
    const isMissing = !installed.includes(preset);
    const command = preset.argv.join(" ");
    const description = preset.id === current ? `${command} (current)` : command;
    const detail = isMissing ? preset.install : undefined;
    return { label: preset.title, description, detail, preset, isMissing };
  };
  const items = PRESETS.map(itemOf);
  return [
    heading("Installed"),
    ...items.filter(({ isMissing }) => !isMissing),
    heading("Not installed"),
    ...items.filter(({ isMissing }) => isMissing),
    heading("Other"),
    { label: "Custom command…", description: "Any program that speaks ACP over stdio" },
  ];
}

async function askCommand(): Promise<string[] | undefined> {
  const current = readAgent();
  const line = await vscode.window.showInputBox({
    title: "Select Agent",
    prompt: "The program and its arguments. No shell runs it.",
    placeHolder: "my-agent --acp",
    value: Array.isArray(current) ? quote(current) : undefined,
    ignoreFocusOut: true,
    validateInput: (text) => {
      try {
        launchOf(text);
        return undefined;
      } catch (error) {
        return plainText(messageOf(error));
      }
    },
  });
  return line === undefined ? undefined : launchOf(line).argv;
}

/** The command is typed into a terminal but not run: installing is the user's decision. */
function offerInstall({ title, install }: Preset): Promise<void> {
  return offer("warning", `${title} is not installed yet. Install it with: ${install}`, {
    "Open in Terminal": () => {
      const terminal = vscode.window.createTerminal(`Install ${title}`);
      terminal.show();
      terminal.sendText(install, false);
    },
  });
}
