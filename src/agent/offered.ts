// Questions about an agent's offer, which need no session.
import type { PermissionPolicy } from "../evidence/permissions";
import type { OfferedOption } from "../evidence/report";
import type { Quirks } from "./quirks/quirks";

export function offers(option: OfferedOption | undefined, value: string): boolean {
  return option?.choices.some((choice) => choice.value === value) ?? false;
}

/** The agent's mode that gives `policy`, if it offers one that is known to. */
export function modeFor(policy: PermissionPolicy, mode: OfferedOption | undefined, quirks: Quirks) {
  return quirks.modes?.[policy].find((id) => offers(mode, id));
}

/** A sentence that says what the agent has in place of `id` set to `value`. */
export function notOffered(title: string, all: OfferedOption[], id: string, value: string): string {
  const option = all.find((candidate) => candidate.id === id);
  const others = option ? option.choices.map((choice) => choice.value) : all.map((o) => o.id);
  const missing = option ? `the ${id} "${value}"` : `the option "${id}"`;
  const fix = others.length > 0 ? `Choose from: ${others.join(", ")}.` : "Leave it out.";
  return `${title} does not offer ${missing}. ${fix}`;
}
