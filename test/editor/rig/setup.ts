// Builds and packages once for all test files.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { buildAll } from "../../../esbuild.mjs";
import { prepareRig, type Rig } from "./package";

declare module "vitest" {
  interface ProvidedContext {
    rig: Rig;
  }
}

export async function setup(project: TestProject) {
  await buildAll();
  const folder = await mkdtemp(join(tmpdir(), "fp-vsix-"));
  project.provide("rig", await prepareRig(folder));
  return () => rm(folder, { recursive: true, force: true });
}
