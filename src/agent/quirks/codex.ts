// Codex, through @agentclientprotocol/codex-acp.
import { fieldsOf, numberOf } from "../../trace/fields";
import type { Quirks } from "./quirks";

export const codex: Quirks = {
  name: /codex-acp/,
  // Its default mode has a model review requests, so that none reaches a person.
  modes: { ask: ["read-only"], edits: ["workspace-write"], all: ["agent-full-access"] },
  askingCaveat: "runs commands that stay inside its own sandbox without asking",
  signInCommand: (argv) => [...argv, "cli", "login"],
  instructions: { reads: ["AGENTS.md", "AGENTS.override.md", ".codex/", ".agents/"] },
  optionsFollowModel: true,

  // A command that only looks is shown as a read or a search, with its arguments in the title.
  repairCall({ title = "", exitCode }, { rawOutput }) {
    const exit = { exitCode: exitCode ?? numberOf(fieldsOf(rawOutput).exit_code) };
    const search = /^Search for '(.*)'(?: in (.*))?$/s.exec(title);
    if (search) return { ...exit, input: { pattern: search[1], path: search[2] } };
    const listing = /^List files(?: in '(.*)')?$/s.exec(title);
    if (listing) return { ...exit, toolName: "list", kind: "search", input: { path: listing[1] } };
    return exit;
  },

  isNotice: (_text, { messageId }) => !messageId,

  // A turn that failed still ends with end_turn, and may even have usage.
  troubleIn({ _meta }) {
    const { threadStatus, error } = fieldsOf(_meta?.codex);
    if (fieldsOf(threadStatus).type === "systemError") return { isFinal: true };
    return error ? { isFinal: false, text: JSON.stringify(error) } : undefined;
  },
};
