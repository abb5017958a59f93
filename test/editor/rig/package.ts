// Packages the built extension into a folder, and finds the editor that will run it.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { downloadAndUnzipVSCode } from "@vscode/test-electron";
import { createVSIX } from "@vscode/vsce";

export interface Rig {
  vsix: string;
  /** The folder that code-server is installed in, or else desktop VS Code's executable. */
  editor: { codeServer: string } | { desktop: string };
}

export async function prepareRig(folder: string): Promise<Rig> {
  const vsix = join(folder, "forkpoint.vsix");
  await createVSIX({
    packagePath: vsix,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  const configured = process.env.FORKPOINT_CODE_SERVER;
  const codeServer = configured ?? join(homedir(), ".cache/forkpoint/code-server");
  if (configured ?? existsSync(codeServer)) return { vsix, editor: { codeServer } };
  return { vsix, editor: { desktop: await downloadAndUnzipVSCode() } };
}
