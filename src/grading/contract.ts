// The contract of Forkpoint's own grader, shell-checks-v1.
import { Type, type Static } from "@sinclair/typebox";
import { Grading, type Check } from "../evidence/grade";
import { DEFAULTS } from "../evidence/limits";
import { closed } from "../evidence/shapes";
import { InputError } from "../platform/errors";
import { idFrom } from "./ids";
import { SCOPE_ID } from "./scope";

export const SHELL_CHECKS_VERSION = "shell-checks-v1";

/** `hidden` is relative to the contract. */
export const ShellChecksContract = closed({
  schemaVersion: Type.Optional(Type.Literal(SHELL_CHECKS_VERSION)),
  ...Grading.properties,
});
export type ShellChecksContract = Static<typeof ShellChecksContract>;

export type PlannedCheck = Required<Omit<Check, "junit">> & Pick<Check, "junit">;

/** Fills in the defaults. A check with no id is named after its command. */
export function planChecks(checks: Check[]): PlannedCheck[] {
  const taken = new Set([SCOPE_ID]);
  for (const id of checks.flatMap((check) => check.id ?? [])) {
    if (taken.has(id)) throw new InputError(`The check id "${id}" is taken. Choose another.`);
    taken.add(id);
  }
  if (checks.some(({ command }) => command.trim() === "")) {
    throw new InputError("A check is blank, so every trial would pass it. Give it a command.");
  }
  if (checks.length > 0 && checks.every(({ required }) => required === false)) {
    throw new InputError("No check is required, so every trial would pass. Require at least one.");
  }
  return checks.map((check) => {
    const { command, weight = 1, required = true, junit } = check;
    const { id = idFrom(command, "check", taken), timeoutSeconds = DEFAULTS.checkTimeoutSeconds } =
      check;
    taken.add(id);
    return { command, id, weight, required, timeoutSeconds, junit };
  });
}
