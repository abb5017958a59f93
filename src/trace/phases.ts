// Groups calls into the phases of engineering work. A phase is a projection of kinds, commands and
// statuses: it does not show what the agent intended.
import { afterChangeOfFolder } from "./shell";
import type { Call } from "./trace";

export type PhaseName =
  "Orient" | "Discover" | "Change" | "Execute" | "Diagnose" | "Recover" | "Verify" | "Deliver";

/** The calls from `start` up to, but without, `end`. */
export interface Phase {
  name: PhaseName;
  start: number;
  end: number;
}

export function phasesOf(calls: readonly Call[]): Phase[] {
  const phases: Phase[] = [];
  let isTroubled = false;
  calls.forEach((call, index) => {
    if (call.turn !== calls[index - 1]?.turn) isTroubled = false;
    const usual = activityOf(call);
    const last = phases.at(-1);
    const name = usual
      ? ((isTroubled ? AFTER_FAILURE[usual] : undefined) ?? usual)
      : (last?.name ?? "Orient");
    if (last?.name === name) last.end++;
    else phases.push({ name, start: index, end: index + 1 });
    // A search that finds nothing also exits with 1.
    if (call.status === "failed") isTroubled ||= call.kind !== "search";
    else if (call.status === "completed" && (call.kind === "execute" || name === "Recover")) {
      isTroubled &&= name === "Diagnose";
    }
  });
  return phases;
}

/** What the same activities are between a failure and the next change or command that succeeds. */
const AFTER_FAILURE: Partial<Record<PhaseName, PhaseName>> = {
  Orient: "Diagnose",
  Discover: "Diagnose",
  Change: "Recover",
  Execute: "Recover",
};

/** The first that fits a command names it. */
const COMMANDS: [PhaseName, RegExp][] = [
  ["Deliver", /\b(git (add|commit|push|tag)|gh (pr|release) create|(npm|cargo) publish)\b/],
  ["Orient", /^(pwd|ls|tree|which|git (status|log|branch))\b/],
  ["Discover", /^(cat|head|tail|nl|wc|rg|grep|find|fd|sed -n|git (diff|show|blame|grep))\b[^>]*$/],
  ["Change", /^(sed -i|mkdir|touch|mv|cp|rm|tee|patch|git (apply|mv|rm)|(cat|echo|printf)\b.*>)/],
  ["Execute", /^\S+ (install|add|i|ci)\b[^&;]*$/],
  [
    "Verify",
    /(^|[ /:-])(tests?|check|lint|typecheck|build|vet|verify|pytest|unittest|vitest|jest|mocha|rspec|tsc|eslint|ruff|mypy|clippy)(?=$|[ :;])/,
  ],
];

const GUIDE = /(^|\/)(readme|agents|claude|gemini|contributing|skill)(\.\w+)?$|^package\.json$/i;

/** Undefined for a call such as a plan, which belongs to the phase around it. */
function activityOf({
  kind,
  operation,
  resource = "",
  command = resource,
}: Call): PhaseName | undefined {
  switch (kind) {
    case "read":
      return GUIDE.test(resource) ? "Orient" : "Discover";
    case "search":
    case "fetch":
      return operation === "list" ? "Orient" : "Discover";
    case "edit":
    case "delete":
    case "move":
      return "Change";
    case "execute": {
      const [line = ""] = afterChangeOfFolder(command).script.split("\n", 1);
      return COMMANDS.find(([, pattern]) => pattern.test(line))?.[0] ?? "Execute";
    }
    case "other":
      return "Execute";
    default:
      return undefined;
  }
}

export interface Divergence {
  /** The index, in both runs, of the first calls that differ. One run may have ended there. */
  call: number;
  /** The first phases that differ. Absent if both runs go through the same ones. */
  phase?: { left?: Phase; right?: Phase };
}

/** Undefined for runs whose calls are equal and end alike. */
export function firstDivergence(
  left: readonly Call[],
  right: readonly Call[],
): Divergence | undefined {
  const call = firstDifference(
    left,
    right,
    (a, b) =>
      a.argumentsKey === b.argumentsKey && (a.status === "failed") === (b.status === "failed"),
  );
  if (call === undefined) return undefined;
  const [ours, theirs] = [phasesOf(left), phasesOf(right)];
  const index = firstDifference(ours, theirs, (a, b) => a.name === b.name);
  return index === undefined
    ? { call }
    : { call, phase: { left: ours[index], right: theirs[index] } };
}

function firstDifference<Item>(
  left: readonly Item[],
  right: readonly Item[],
  isSame: (a: Item, b: Item) => boolean,
): number | undefined {
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [a, b] = [left[index], right[index]];
    if (!a || !b || !isSame(a, b)) return index;
  }
  return undefined;
}
