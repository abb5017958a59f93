// How a manifest has its agent started.
import { probeAgent } from "../agent/probe";
import type { AgentLaunch, ToolPolicy } from "../agent/session";
import type { Manifest } from "../evidence/manifest";
import type { AgentOffer } from "../evidence/report";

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
