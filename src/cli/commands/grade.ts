import { Argument, type Command } from "commander";
import { InputError } from "../../platform/errors";
import { markTrial, regradeComparison } from "../../runner/regrade";
import {
  gradingFrom,
  gradingOptions,
  outputOptions,
  type GradingFlags,
  type OutputFlags,
} from "../options";
import { currentProject, experimentIdOf, ID_HELP, trialArguments } from "../project";
import { report } from "../report";
import { withTerminal } from "../terminal";
import { nonEmpty } from "../values";

export function gradeCommands(program: Command): void {
  const regradeCommand = program
    .command("regrade")
    .description("grade the stored results again, with new checks if any are given; no agent runs")
    .argument("<id>", ID_HELP);
  outputOptions(gradingOptions(regradeCommand)).action(regrade);

  const markCommand = trialArguments(
    program.command("mark").description("pass or fail a trial by hand"),
  )
    .addArgument(new Argument("<outcome>").choices(["pass", "fail"]))
    .requiredOption("--note <text>", "why", nonEmpty);
  outputOptions(markCommand).action(mark);
}

async function regrade(typed: string, flags: GradingFlags & OutputFlags): Promise<void> {
  const project = await currentProject();
  const id = await experimentIdOf(project, typed);
  const grading = gradingFrom(project, flags);
  const { checks, ...rest } = grading;
  const adjusts = [...Object.values(rest), flags.junit, flags.checkTimeout].some(Boolean);
  if (checks.length === 0 && adjusts) {
    throw new InputError(
      "New grading replaces the old as a whole, so give its --check commands too.",
    );
  }
  const given = checks.length > 0 ? grading : undefined;
  report(await withTerminal((control) => regradeComparison(project, id, given, control)), flags);
}

async function mark(
  typed: string,
  laneId: string,
  trial: number,
  outcome: string,
  flags: OutputFlags & { note: string },
): Promise<void> {
  const project = await currentProject();
  const id = await experimentIdOf(project, typed);
  report(
    await markTrial(project, id, laneId, trial, { passed: outcome === "pass", note: flags.note }),
    flags,
  );
}
