// The contract of Forkpoint's own grader, shell-checks-v1.
import { Type, type Static } from "@sinclair/typebox";
import { Grading, type Check } from "../evidence/grade";
import { DEFAULTS } from "../evidence/limits";
import { closed } from "../evidence/shapes";
import { InputError } from "../platform/errors";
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
  return checks.map(({ command, id, weight, required, timeoutSeconds, junit }) => ({
    command,
    id: id ?? claimId(command, taken),
    weight: weight ?? 1,
    required: required ?? true,
    timeoutSeconds: timeoutSeconds ?? DEFAULTS.checkTimeoutSeconds,
    junit,
  }));
}

function claimId(command: string, taken: Set<string>): string {
  const words = command.toLowerCase().match(/[a-z][a-z\d]*/g) ?? ["check"];
  const stem = words.slice(0, 4).join("-").slice(0, 40);
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  taken.add(id);
  return id;
}
