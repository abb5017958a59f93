import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { gemini } from "./gemini";
import { opencode } from "./opencode";
import { qoder } from "./qoder";
import type { Quirks } from "./quirks";

export const KNOWN_AGENTS: Quirks[] = [claude, codex, gemini, opencode, copilot, qoder];

const PROTOCOL_ALONE: Quirks = {};

/** By the name that the agent reports, so that it does not matter how it was started. */
export function quirksOf(agentName = ""): Quirks {
  return KNOWN_AGENTS.find(({ name }) => name?.test(agentName)) ?? PROTOCOL_ALONE;
}
