import { resolve } from "node:path";
import which from "which";
import { launchDetached } from "../platform/fork";
import { distFile } from "../platform/installation";
import { tell } from "./output";

/** Opens `folder` in VS Code with this very copy of the extension, or says how to. */
export async function openInEditor(folder: string): Promise<void> {
  const args = [`--extensionDevelopmentPath=${resolve(distFile(".."))}`, folder];
  const code = await which("code", { nothrow: true });
  if (code) {
    tell("\nOpening the comparison in VS Code. Trust the folder when it asks.");
    await launchDetached([code, ...args]);
    return;
  }
  const command = ["code", ...args.map((argument) => `"${argument}"`)].join(" ");
  tell(
    `\nVS Code's \`code\` command is not on PATH. Once it is, this opens the comparison:\n  ${command}`,
  );
}
