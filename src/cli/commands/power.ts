import type { Command } from "commander";
import { DEFAULTS, LIMITS } from "../../evidence/limits";
import { percent } from "../../evidence/phrases";
import { power, reachOf } from "../../evidence/power";
import { jsonOption } from "../options";
import { print } from "../output";
import { probability, wholeNumber } from "../values";

export function powerCommand(program: Command): void {
  const command = program
    .command("power")
    .description("say how likely each verdict is, given the true pass rates")
    .requiredOption("--baseline <rate>", "the baseline's pass rate, from 0 to 1", probability)
    .requiredOption("--candidate <rate>", "the candidate's pass rate, from 0 to 1", probability)
    .option(
      "--trials <n>",
      "the most trials per variant",
      wholeNumber(1, LIMITS.trials),
      DEFAULTS.trials,
    )
    .option(
      "--candidates <n>",
      "candidates against the one baseline",
      wholeNumber(1, LIMITS.lanes - 1),
      1,
    );
  jsonOption(command).action((flags: Parameters<typeof power>[0] & { json?: boolean }) => {
    const odds = power(flags);
    print(flags, odds, () => [
      `Accept:     ${percent(odds.accept)}`,
      `Reject:     ${percent(odds.reject)}`,
      `Undecided:  ${percent(Math.max(0, 1 - odds.accept - odds.reject))}`,
      `Trials per variant, on average: ${odds.meanTrials.toFixed(1)}`,
      ...reachOf(flags),
    ]);
  });
}
