// harness-experiment.v1: its shape, and the rules that a shape cannot state. The descriptions are
// what an editor shows while a person writes one.
import { Type, type Static } from "@sinclair/typebox";
import { Contrast, Host, Identity } from "./definition";
import { GraderKind } from "./grade";
import { LIMITS } from "./limits";
import { PermissionPolicy } from "./permissions";
import { DecisionPolicy } from "./policy";
import { closed, Digest, Id, oneOf, Text, Texts } from "./shapes";

export const MANIFEST_VERSION = "harness-experiment.v1";
export const ACP_PROFILE = "acp-v1-stdio";

const PROFILES: Record<Host, string[]> = {
  acp: [ACP_PROFILE],
  qoder: ["qoder-default-v1", "qoder-minimal-v1"],
};
const MINIMAL_TOOLS = ["Read", "Write", "Edit", "Bash"];
const QODER_TOOLS = [...MINIMAL_TOOLS, "Glob", "Grep"];
const NETWORK_TOOLS = ["WebFetch", "WebSearch"];

const text = (description: string) => Type.String({ minLength: 1, description });
const texts = (description: string) => Type.Optional(Type.Array(Text, { description }));
const path = (what: string) => text(`${what} The path is relative to the manifest.`);

const ExecuteLane = closed({
  id: Id,
  origin: Type.Literal("execute"),
  harnessId: Id,
  harnessLabel: Type.Optional(text("What to call the harness on screen.")),
  trials: Type.Integer({ minimum: 1, maximum: LIMITS.trials }),
  runtime: closed({
    profile: oneOf(...Object.values(PROFILES).flat()),
    model: Type.Optional(text("Leave it out for the agent's default model.")),
    options: Type.Optional(
      Type.Record(Type.String(), Text, { description: "Other session options, such as mode." }),
    ),
  }),
});

const ObservedLane = closed({
  id: Id,
  origin: Type.Literal("observed"),
  trajectory: path("A session file or trajectory."),
  label: Type.Optional(text("What to call the run on screen.")),
  startCheckpointDigest: Type.Optional(Digest),
  identity: Type.Optional(Identity),
  gaps: texts("Other ways in which this run differs from a fresh one."),
});

const Runtime = closed({
  host: Host,
  tools: texts("The tools that a qoder run sees."),
  allowedTools: Type.Optional(Texts),
  disallowedTools: Type.Optional(Texts),
  permissionMode: Type.Optional(Type.Literal("default")),
  maxTurns: Type.Optional(Type.Integer({ minimum: 2, maximum: 50 })),
  timeoutMs: Type.Optional(Type.Number({ minimum: 1, maximum: LIMITS.timeoutSeconds * 1000 })),
  network: Type.Optional(Type.Literal("deny")),
  enableFileCheckpointing: Type.Optional(Type.Boolean()),
  permissions: Type.Optional(PermissionPolicy),
  setup: Type.Optional(text("A shell command that prepares each trial.")),
  copy: texts("Globs of ignored files that are copied into each trial."),
  leaveOut: texts("Files and folders of the repository that no trial may see."),
});

export const Manifest = closed({
  $schema: Type.Optional(Type.String()),
  schemaVersion: Type.Literal(MANIFEST_VERSION),
  harness: path("A .harness file, or a folder with one subfolder per harness id."),
  checkpointRef: closed({ plan: path("The checkpoint's plan."), digest: Digest }),
  task: closed({
    prompt: path("The file that holds the request."),
    expectedFiles: Type.Optional(
      Type.Array(Text, { maxItems: 32, description: "The files that a trial should change." }),
    ),
    grader: Type.Optional(closed({ kind: GraderKind, contract: path("The grader's contract.") })),
  }),
  runtime: Runtime,
  lanes: Type.Array(Type.Union([ExecuteLane, ObservedLane]), {
    minItems: 2,
    maxItems: LIMITS.lanes,
  }),
  contrasts: Type.Array(Contrast, { minItems: 1, maxItems: 8 }),
  trials: closed({
    seed: Type.Integer({ minimum: 0, maximum: 2 ** 32 - 1 }),
    order: Type.Literal("randomized"),
    earlyStop: Type.Optional(Type.Boolean({ description: "Stop once decided. On by default." })),
    maxCostUsd: Type.Optional(
      Type.Number({ exclusiveMinimum: 0, description: "No trial starts once this much is spent." }),
    ),
  }),
  policy: Type.Optional(Type.Partial(DecisionPolicy)),
});
export type Manifest = Static<typeof Manifest>;
export type ManifestLane = Manifest["lanes"][number];

/** The first rule that a well-shaped manifest breaks, as a clause. */
export function brokenRule(manifest: Manifest): string | undefined {
  const hostRules = manifest.runtime.host === "qoder" ? qoderRules : acpRules;
  return [...laneRules(manifest), ...contrastRules(manifest), ...hostRules(manifest)][0];
}

function* laneRules({ lanes, runtime: { host }, checkpointRef }: Manifest): Iterable<string> {
  // Ids name folders and refs, which many file systems compare without case.
  for (const id of repeated(lanes.map(({ id }) => id.toLowerCase()))) {
    yield `two lanes have the id "${id}"`;
  }
  if (lanes.every(({ origin }) => origin === "observed")) {
    yield 'at least one lane needs the origin "execute"';
  }
  for (const lane of lanes) {
    if (lane.origin === "observed") {
      if ((lane.startCheckpointDigest ?? checkpointRef.digest) === checkpointRef.digest) continue;
      yield `lane "${lane.id}" started from another checkpoint than checkpointRef.digest`;
    } else if (!PROFILES[host].includes(lane.runtime.profile)) {
      yield `lane "${lane.id}" needs the profile ${PROFILES[host].join(" or ")} on the host ${host}`;
    } else if (lane.runtime.options?.model !== undefined) {
      yield `lane "${lane.id}" names its model among its options, so move it to runtime.model`;
    }
  }
}

function* contrastRules({ lanes, contrasts }: Manifest): Iterable<string> {
  const origins = new Map(lanes.map(({ id, origin }) => [id, origin]));
  for (const id of repeated(contrasts.map(({ id }) => id)))
    yield `two contrasts have the id "${id}"`;
  for (const { id, lanes: members } of contrasts) {
    for (const member of members.filter((lane) => !origins.has(lane))) {
      yield `contrast "${id}" names the unknown lane "${member}"`;
    }
    for (const member of repeated(members)) yield `contrast "${id}" names lane "${member}" twice`;
    if (members.every((member) => origins.get(member) === "observed")) {
      yield `contrast "${id}" holds only observed lanes`;
    }
  }
}

function* acpRules({ runtime }: Manifest): Iterable<string> {
  for (const field of ["tools", "allowedTools"] as const) {
    if (runtime[field]?.length)
      yield `runtime.${field} must be empty, as an ACP agent brings its own`;
  }
}

function* qoderRules({ runtime }: Manifest): Iterable<string> {
  const { tools = [], allowedTools = [], disallowedTools = [], network } = runtime;
  for (const tool of tools.filter((name) => !QODER_TOOLS.includes(name))) {
    yield `runtime.tools holds ${tool}, which is not one of ${QODER_TOOLS.join(", ")}`;
  }
  for (const tool of MINIMAL_TOOLS) {
    if (!tools.includes(tool)) yield `runtime.tools must hold ${tool}`;
    if (disallowedTools.includes(tool)) yield `runtime.disallowedTools must not hold ${tool}`;
  }
  if (allowedTools.length > 0) yield "runtime.allowedTools must be empty";
  if (network === "deny" && !NETWORK_TOOLS.every((tool) => disallowedTools.includes(tool))) {
    yield `runtime.network "deny" needs ${NETWORK_TOOLS.join(" and ")} in runtime.disallowedTools`;
  }
}

function repeated(ids: string[]): string[] {
  return ids.filter((id, index) => ids.indexOf(id) !== index);
}
