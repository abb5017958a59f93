// Gemini CLI.
import { withoutAcp, type Quirks } from "./quirks";

export const gemini: Quirks = {
  name: /gemini-cli/,
  // In autoEdit it would also fetch from the web unasked.
  modes: { ask: ["default"], edits: ["default"], all: ["yolo", "default"] },
  // Every trial is a folder that it has never seen, where it would ignore GEMINI.md and refuse yolo.
  environment: () => ({ GEMINI_CLI_TRUST_WORKSPACE: "true" }),
  signInCommand: withoutAcp,
  keyVariable: "GEMINI_API_KEY",
  instructions: { reads: ["GEMINI.md", ".gemini/", ".agents/"] },
  routerModel: "auto",

  // It sends no input: the tool's name opens the id, and a command is the title.
  repairCall({ kind, title, output }, { toolCallId, firstText }) {
    const [toolName = toolCallId] = toolCallId.split("__");
    if (kind !== "execute") return { toolName };
    const cwd = /^\[in (.*?)\]/.exec(firstText)?.[1];
    // It names an exit code only for a command that printed nothing and had no terminal.
    const code = /^Command exited with code: (\d+)$/.exec(output)?.[1];
    return {
      toolName,
      input: { command: title, cwd },
      // Its terminal pads every line to 80 columns.
      output: output === firstText ? "" : output.replace(/(?<! ) +$/gm, ""),
      exitCode: code ? Number(code) : undefined,
    };
  },

  isNotice: (text) => text.startsWith("[MODE_UPDATE] "),

  inputIncludesCache: true,
};
