import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { countOf } from "../../evidence/phrases";
import { portableWithin } from "../../platform/paths";
import { applyTrial, branchTrial } from "../../runner/results";
import { jsonOption } from "../options";
import { plain, print } from "../output";
import { currentProject, experimentIdOf, trialArguments } from "../project";
import { each, nonEmpty } from "../values";

interface AdoptFlags {
  branch?: string;
  withUncommitted?: boolean;
  file?: string[];
  json?: boolean;
}

export function adoptCommand(program: Command): void {
  const command = program
    .command("adopt")
    .description("merge a trial's work into the working tree, or make a branch of it");
  jsonOption(trialArguments(command))
    .addOption(
      new Option("--file <path>", "only this file; repeatable")
        .argParser(each(nonEmpty))
        .conflicts("branch"),
    )
    .option("--branch <name>", "make a branch, and leave the working tree alone", nonEmpty)
    .option("--with-uncommitted", "put the checkpoint's uncommitted work on the branch too")
    .action(adopt);
}

async function adopt(
  typed: string,
  laneId: string,
  trial: number,
  flags: AdoptFlags,
): Promise<void> {
  const project = await currentProject();
  const name = { experimentId: await experimentIdOf(project, typed), laneId, trial };
  const { branch, withUncommitted = false, file } = flags;
  if (branch) {
    await branchTrial(project, name, { name: branch, withUncommitted });
    print(flags, { branch }, () => [`Created the branch ${plain(branch)}.`]);
    return;
  }
  const paths = file?.map((path) => portableWithin(project.repository.root, resolve(path)) ?? path);
  const { applied, conflicts } = await applyTrial(project, name, paths);
  print(flags, { applied, conflicts }, () => [
    `Applied ${countOf(applied.length, "file")} to the working tree.`,
    ...conflicts.map((path) => `Conflict in ${plain(path)}. Resolve it, then \`git add\` it.`),
  ]);
}
