// What a contrast may conclude follows from how its lanes differ, never from what its author says.
import { Type, type Static } from "@sinclair/typebox";
import { freshLanes, type Definition, type FreshLane, type Lane } from "./definition";
import { decisiveGapOf } from "./observed";
import { listOf } from "./phrases";
import { oneOf } from "./shapes";

const AXES = ["harness", "model", "runtime-profile"] as const;
const Axis = oneOf(...AXES);
type Axis = Static<typeof Axis>;

const DescriptiveReason = oneOf(
  "observed-lane-not-matched",
  "lane-count",
  "no-axis-moved",
  "multi-axis",
);
const derived = { movedAxes: Type.Array(Axis), detail: Type.String() };

export const Attribution = Type.Union([
  Type.Object({ mode: Type.Literal("attributable"), axis: Axis, ...derived }),
  Type.Object({ mode: Type.Literal("descriptive"), reason: DescriptiveReason, ...derived }),
]);
export type Attribution = Static<typeof Attribution>;

export function attributionOf(
  definition: Definition,
  laneIds: readonly string[],
  environmentReceipt?: string,
): Attribution {
  const lanes = laneIds.map((id) => laneOf(definition, id));
  const movedAxes = movedAxesOf(lanes);
  const descriptive = (reason: Static<typeof DescriptiveReason>, detail: string): Attribution => ({
    mode: "descriptive",
    reason,
    movedAxes,
    detail,
  });

  const [gap] = lanes
    .filter((lane) => lane.origin === "observed")
    .flatMap((lane) => decisiveGapOf(definition, lane, environmentReceipt) ?? []);
  if (gap) return descriptive("observed-lane-not-matched", gap);
  if (lanes.length !== 2 || freshLanes({ lanes }).length !== 2) {
    return descriptive("lane-count", "A verdict needs exactly two fresh runs.");
  }
  const [axis, ...others] = movedAxes;
  if (!axis) {
    const detail = "Both runs have one configuration, so they show only run-to-run variation.";
    return descriptive("no-axis-moved", detail);
  }
  const moved = listOf(movedAxes.map((each) => `the ${titleOf(each, lanes).toLowerCase()}`));
  if (others.length > 0) {
    const detail = `The runs differ in ${moved}, so a difference has no single cause.`;
    return descriptive("multi-axis", detail);
  }
  return { mode: "attributable", axis, movedAxes, detail: `The runs differ only in ${moved}.` };
}

/** What differs between the fresh lanes among `laneIds`, as in "Model · a vs b". */
export function treatmentOf(definition: Definition, laneIds: readonly string[]): string {
  const all = laneIds.map((id) => laneOf(definition, id));
  const lanes = freshLanes({ lanes: all });
  const moves = movedAxesOf(lanes).map((axis) => {
    const values = lanes.map((lane) => valueOf(axis, lane, lanes));
    return `${titleOf(axis, lanes)} · ${values.join(" vs ")}`;
  });
  const hasReference = lanes.length < all.length;
  if (moves.length === 0) return hasReference ? "Reference vs fresh run" : "Nothing differs";
  return moves.join("; ") + (hasReference ? ", beside the Reference" : "");
}

/** What sets a lane apart from the others, or its model where nothing does. */
export function describeLane(definition: Definition, laneId: string): string {
  const lane = laneOf(definition, laneId);
  if (lane.origin === "observed") return lane.label;
  const lanes = freshLanes(definition);
  const values = movedAxesOf(lanes).map((axis) => valueOf(axis, lane, lanes));
  return values.length > 0 ? values.join(" · ") : valueOf("model", lane, lanes);
}

export function laneOf({ lanes }: Definition, laneId: string): Lane {
  const lane = lanes.find(({ id }) => id === laneId);
  if (!lane) throw new Error(`The comparison has no run "${laneId}".`);
  return lane;
}

function movedAxesOf(lanes: readonly Lane[]): Axis[] {
  const settings = lanes.map(settingsOf);
  return AXES.filter((axis) => new Set(settings.flatMap((each) => each[axis] ?? [])).size > 1);
}

/** A fact that a recorded run does not give is undefined, and moves nothing. */
function settingsOf(lane: Lane): Record<Axis, string | undefined> {
  if (lane.origin === "observed") {
    const { revisionId, model, profile } = lane.identity;
    return { harness: revisionId, model, "runtime-profile": profile };
  }
  const profile = [lane.profile, ...optionsOf(lane)].join("\n");
  return { harness: lane.revisionId, model: lane.model ?? "", "runtime-profile": profile };
}

function titleOf(axis: Axis, lanes: readonly Lane[]): string {
  if (axis === "runtime-profile") return profilesDiffer(lanes) ? "Profile" : "Options";
  return axis === "harness" ? "Instructions" : "Model";
}

function valueOf(axis: Axis, lane: FreshLane, among: readonly FreshLane[]): string {
  if (axis === "harness") return lane.harnessLabel;
  if (axis === "model") return lane.model ?? "default model";
  const profile = profilesDiffer(among) ? [lane.profile.replace(/^qoder-(.+)-v\d+$/, "$1")] : [];
  return [...profile, ...optionsOf(lane)].join(", ") || "default options";
}

function profilesDiffer(lanes: readonly Lane[]): boolean {
  return new Set(freshLanes({ lanes: [...lanes] }).map(({ profile }) => profile)).size > 1;
}

function optionsOf({ options }: FreshLane): string[] {
  return Object.entries(options)
    .map(([id, value]) => `${id}=${value}`)
    .sort();
}
