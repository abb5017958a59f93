// Notifications and prompts that quote users and agents.
import * as vscode from "vscode";

const TITLE_LENGTH = 60;

/** A notification turns `[label](command:…)` into a link, and a label turns `$(name)` into an icon. */
export function plainText(text: string): string {
  return text.replaceAll("](", "]\u200b(").replaceAll("$(", "$\u200b(");
}

/** A request in one short line. */
export function titleOf(request: string): string {
  const [line = ""] = request.trim().split("\n", 1);
  return plainText(line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH - 1)}…` : line);
}

/** Shows a message with a button for each action, and performs the one that is pressed. */
export async function offer(
  level: "information" | "warning" | "error",
  message: string,
  actions: Record<string, () => unknown>,
): Promise<void> {
  const show = {
    information: vscode.window.showInformationMessage,
    warning: vscode.window.showWarningMessage,
    error: vscode.window.showErrorMessage,
  }[level];
  const pressed = await show(plainText(message), ...Object.keys(actions));
  if (pressed) await actions[pressed]?.();
}
