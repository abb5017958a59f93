// Builds and packages the extension once, and finds the editor that will run it.
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { downloadAndUnzipVSCode } from "@vscode/test-electron";
import { createVSIX } from "@vscode/vsce";
import type { TestProject } from "vitest/node";
import { buildAll } from "../../../esbuild.mjs";

export interface Rig {
  vsix: string;
  /** The folder that code-server is installed in, or else desktop VS Code's executable. */
  editor: { codeServer: string } | { desktop: string };
}

declare module "vitest" {
  interface ProvidedContext {
    rig: Rig;
  }
}

export async function setup(project: TestProject) {
  const folder = await mkdtemp(join(tmpdir(), "fp-vsix-"));
  project.provide("rig", await prepareRig(folder));
  return () => rm(folder, { recursive: true, force: true });
}

export async function prepareRig(folder: string): Promise<Rig> {
  if (!(await buildAll())) throw new Error("The build failed.");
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
