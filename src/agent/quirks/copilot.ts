// GitHub Copilot CLI.
import { fieldsOf, listOf, numberOf, stringOf } from "../../trace/fields";
import { withoutAcp, type Quirks } from "./quirks";

const AGENT_MODE = ["https://agentclientprotocol.com/protocol/session-modes#agent"];

/** The program's messages come whole, and the model's a few words at a time. */
const NOTICE = /^(Error|Warning|Info): .{20}/s;

export const copilot: Quirks = {
  name: /^copilot$/i,
  modes: { ask: AGENT_MODE, edits: AGENT_MODE, all: AGENT_MODE },
  signInCommand: (argv) => [...withoutAcp(argv), "login"],
  inputIncludesCache: true,

  // It names no tool, shows a search as a read, and a command that fails as `completed`.
  repairCall({ kind, input, output }, { rawOutput }) {
    const { pattern, agent_type } = fieldsOf(input);
    const { content, contents } = fieldsOf(rawOutput);
    return {
      ...(kind === "read" && pattern !== undefined && { kind: "search" }),
      ...(agent_type !== undefined && { toolName: "task", kind: "think" }),
      output: output || (stringOf(content) ?? ""),
      exitCode: numberOf(listOf(contents).find(({ type }) => type === "shell_exit")?.exitCode),
    };
  },

  isNotice: (text) => NOTICE.test(text),

  // A turn that failed ends with end_turn.
  troubleIn(update) {
    if (update.sessionUpdate !== "agent_message_chunk") return undefined;
    const text = stringOf(fieldsOf(update.content).text) ?? "";
    const isFinal = NOTICE.exec(text)?.[1] === "Error";
    return isFinal || /^Info: .*Retrying/.test(text) ? { isFinal, text } : undefined;
  },
};
