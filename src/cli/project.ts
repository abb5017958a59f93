import type { Command } from "commander";
import { messageOf } from "../platform/errors";
import { openProject, type Project } from "../runner/project";
import { recoverAll } from "../runner/recovery";
import { listComparisons } from "../store/comparisons";
import { unknownComparison } from "../store/store";
import { tell } from "./output";
import { wholeNumber } from "./values";

/** The repository of the current folder, once the work of any host that died there is saved. */
export async function currentProject(): Promise<Project> {
  const project = await openProject(process.cwd());
  const recovered = await recoverAll(project, (error) => tell(messageOf(error)));
  for (const id of recovered) tell(`Saved the work of ${id}, which was interrupted.`);
  return project;
}

/** An id as typed, in which `last` is the newest comparison. */
export async function experimentIdOf({ store }: Project, typed: string): Promise<string> {
  if (typed !== "last") return typed;
  const [newest] = await listComparisons(store);
  if (!newest) throw unknownComparison(typed);
  return newest;
}

export const ID_HELP = "a comparison's id, or `last`";

export function trialArguments(command: Command): Command {
  return command
    .argument("<id>", ID_HELP)
    .argument("<run>", "baseline, candidate, candidate-2, …")
    .argument("<trial>", "from 1", wholeNumber(1));
}
