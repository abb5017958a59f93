// Words the result of a check that Forkpoint makes itself.
import type { CheckResult } from "../evidence/grade";

/** A required check that passes when none of `problems` is there. */
export function resultOf(
  id: string,
  weight: number,
  problems: (string | undefined)[],
  success: string,
): CheckResult {
  const detail = problems.filter(Boolean).join(" ");
  return { id, passed: !detail, hard: true, weight, detail: detail || success };
}

const LISTED = 10;

/** A sentence that names the first few items, or undefined if there are none. */
export function listing(title: string, items: string[]): string | undefined {
  if (items.length === 0) return undefined;
  const rest = items.length > LISTED ? ` and ${items.length - LISTED} more` : "";
  return `${title}: ${items.slice(0, LISTED).join(", ")}${rest}.`;
}
