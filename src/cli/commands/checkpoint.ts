import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { openCheckpoint } from "../../checkpoint/open";
import { planOf } from "../../checkpoint/plan";
import { digest, sha256 } from "../../platform/digest";
import { hasCode, InputError } from "../../platform/errors";
import { atOption } from "../options";
import { print } from "../output";
import { currentProject } from "../project";
import { each, nonEmpty } from "../values";

export function checkpointCommand(program: Command): void {
  const command = program
    .command("checkpoint")
    .description("write a checkpoint's plan for a manifest, and print its checkpointRef")
    .argument("<file>", "a new file");
  atOption(command)
    .option(
      "--copy <glob>",
      "the manifest's runtime.copy, which stays out of the plan; repeatable",
      each(nonEmpty),
    )
    .action(checkpoint);
}

async function checkpoint(
  file: string,
  { at, copy }: { at?: string; copy?: string[] },
): Promise<void> {
  const { repository } = await currentProject();
  const plan = await planOf(repository, at, copy);
  await writeFile(file, plan, { flag: "wx" }).catch((error: unknown) => {
    if (!hasCode(error, "EEXIST", "ENOENT")) throw error;
    throw new InputError(`${file} cannot be created. Name a new file in a folder that exists.`);
  });
  await (await openCheckpoint(repository, plan)).pin(`plan-${sha256(plan).slice(0, 12)}`);
  print({ json: true }, { plan: file, digest: digest(plan) }, () => []);
}
