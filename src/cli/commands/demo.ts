import type { Command } from "commander";
import { createDemo } from "../../demo/demo";
import { DEFAULTS } from "../../evidence/limits";
import { lockDraft } from "../../runner/draft";
import { openProject } from "../../runner/project";
import { saveArtifact } from "../../store/receipts";
import { openInEditor } from "../editor";
import { execute } from "../execute";
import { outputOptions, type OutputFlags } from "../options";
import { tell } from "../output";

export function demoCommand(program: Command): void {
  const command = program
    .command("demo")
    .description("compare two scripted models on a sample repository; needs no account")
    .option("--open", "open the result in VS Code afterwards");
  outputOptions(command).action(demo);
}

async function demo(flags: OutputFlags & { open?: boolean }): Promise<void> {
  const { root, draft, launch } = await createDemo();
  tell(
    `A scripted agent, not a model, works on a sample repository in ${root}. Real tests grade it.`,
  );
  const project = await openProject(root);
  const experimentId = await lockDraft(project, draft);
  await execute(project, experimentId, { ...flags, jobs: DEFAULTS.jobs }, { launch });
  if (!flags.open) return;
  // The extension looks for this file in a folder that it opens, and shows the comparison that it names.
  await saveArtifact(project.store, "show", experimentId);
  await openInEditor(root);
}
