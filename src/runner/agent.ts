// What the runner asks of the agent before it spends a run.
import { adviceFor } from "../agent/advice";
import { probeAgent } from "../agent/probe";
import type { AgentLaunch, ToolPolicy } from "../agent/session";
import type { Definition } from "../evidence/definition";
import type { Manifest } from "../evidence/manifest";
import type { AgentOffer } from "../evidence/report";
import { InputError } from "../platform/errors";
import type { CheckpointView } from "./definition";
import type { Experiment } from "./experiment";

/** Starts the agent once as the manifest's trials will, and sends it no prompt. */
export function probeFor(
  manifest: Manifest,
  launch: AgentLaunch,
  signal?: AbortSignal,
): Promise<AgentOffer> {
  const lane = manifest.lanes.find((each) => each.origin === "execute");
  const toolPolicy = lane && toolPolicyOf(manifest, lane.runtime.profile);
  return probeAgent(launch, { signal, toolPolicy, timeoutMs: manifest.runtime.timeoutMs });
}

export function toolPolicyOf({ runtime }: Manifest, profile: string): ToolPolicy | undefined {
  const { host, tools = [], disallowedTools = [] } = runtime;
  return host === "qoder" ? { profile, tools, disallowedTools } : undefined;
}

/** What keeps this agent from running the experiment, and what would limit the comparison. */
export async function adviceOn(
  { manifest: { runtime }, checkpoint }: Experiment<CheckpointView>,
  definition: Definition,
  offer: AgentOffer,
): Promise<{ problems: string[]; warnings: string[] }> {
  const { problems, warnings } = adviceFor(offer, definition, await checkpoint.list());
  const unenforced = [
    runtime.maxTurns && "The limit on turns cannot be set over ACP, so only the time limit holds.",
    runtime.network && "Nothing keeps the agent's shell commands off the network.",
  ];
  return {
    problems,
    warnings: [...warnings, ...unenforced.filter((text) => typeof text === "string")],
  };
}

/** Returns the warnings, if there is no problem. */
export async function admit(...asked: Parameters<typeof adviceOn>): Promise<string[]> {
  const { problems, warnings } = await adviceOn(...asked);
  if (problems.length > 0) throw new InputError(problems.join(" "));
  return warnings;
}
