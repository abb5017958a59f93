// What the runner hands to an agent for one trial.
import type {
  PermissionDecision,
  PermissionPolicy,
  PermissionRequest,
} from "../evidence/permissions";
import type { Prices } from "../evidence/report";
import type { TraceEvent } from "../trace/events";

/** How to start an agent. It comes from the user's own settings or arguments, and nowhere else. */
export interface AgentLaunch {
  argv: string[];
  /** Laid over the inherited environment. */
  env?: Record<string, string>;
}

/** The tools that the `qoder` host lets a lane see. */
export interface ToolPolicy {
  profile: string;
  tools: string[];
  disallowedTools: string[];
}

export interface SessionRequest {
  launch: AgentLaunch;
  /** The name from the probe's offer. Without it, some agents have to be started twice. */
  agentName?: string;
  root: string;
  /** The trial's own temporary folder, which does not count as outside it. */
  temp: string;
  /** The trial's whole environment, before the launch's own variables. */
  env: NodeJS.ProcessEnv;
  prompt: string;
  model?: string;
  options: Record<string, string>;
  toolPolicy?: ToolPolicy;
  permissions: PermissionPolicy;
  /** The checks' commands, which the `edits` policy allows. */
  allowedCommands: string[];
  timeoutMs: number;
  prices: Prices;
  /** Takes secrets out of text. Nothing leaves the session without passing through it. */
  redact: (text: string) => string;
  signal: AbortSignal;
  onEvent: (event: TraceEvent) => void;
  /**
   * Called for every permission request. `automatic` is the option that the policy picks; without
   * one a person must answer, and the clock stands still until the promise settles.
   */
  decide: (request: PermissionRequest, automatic?: string) => Promise<PermissionDecision>;
}
