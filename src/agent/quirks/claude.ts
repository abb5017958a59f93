// Claude Code, through @agentclientprotocol/claude-agent-acp.
import { numberOf, stringOf } from "../../trace/fields";
import { usageByModel, usageIn } from "../responses";
import type { Quirks } from "./quirks";

export const claude: Quirks = {
  name: /claude-(agent|code)-acp/,
  modes: {
    ask: ["default"],
    // Its acceptEdits mode also lets commands such as rm and mv through.
    edits: ["default"],
    // The first is not offered to root. In the second, Forkpoint allows each request.
    all: ["bypassPermissions", "default"],
  },
  signInCommand: (argv) => [...argv, "--cli", "auth", "login"],
  keyVariable: "ANTHROPIC_API_KEY",
  instructions: { reads: ["CLAUDE.md", "CLAUDE.local.md", ".claude/"], fallback: "AGENTS.md" },
  takesUnlistedModels: true,
  optionsFollowModel: true,

  repairCall({ kind, output }, { rawOutput, status }) {
    // The content is the same text inside a Markdown fence.
    const text = stringOf(rawOutput) ?? output;
    if (kind !== "execute" || status !== "failed") return { output: text };
    const [line = "", code] = /^Exit code (\d+)\n?/.exec(text) ?? [];
    return { output: text.slice(line.length), exitCode: code ? Number(code) : undefined };
  },

  // The API's message ids start with "msg". Errors that the program words itself get a UUID.
  isNotice: (text, { messageId }) =>
    /^[\da-f]{8}-[\da-f-]{27}$/.test(messageId ?? "") &&
    /API Error|issue with the selected model/.test(text),

  // `usage` covers the main loop alone. The rows by model include subagents.
  usageOf(answer, { delegated }) {
    if (!delegated) return usageIn(answer);
    const rows = usageByModel(answer);
    const sum = (name: string) =>
      rows.reduce((total, { counts }) => total + (numberOf(counts[name]) ?? 0), 0);
    return {
      inputTokens: sum("inputTokens"),
      outputTokens: sum("outputTokens"),
      cachedReadTokens: sum("cachedInputTokens"),
      cachedWriteTokens: sum("cachedWriteTokens"),
      totalTokens: sum("totalTokens"),
    };
  },

  // It saves "always allow" answers here.
  isByproduct: (path) => path === ".claude/settings.local.json",
};
