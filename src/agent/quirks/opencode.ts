// opencode.
import { parse } from "jsonc-parser";
import { decodeText } from "../../platform/documents";
import { fieldsOf, numberOf } from "../../trace/fields";
import { usageIn } from "../responses";
import { withoutAcp, type Quirks } from "./quirks";

/** A subagent's request never reaches an ACP client, so its trial would wait out the time limit. */
const RULES = { bash: "ask", webfetch: "ask", websearch: "ask", task: "deny" };

export const opencode: Quirks = {
  name: /^opencode$/i,
  // No mode of its own asks, so the policy goes into its configuration.
  modes: { ask: ["build"], edits: ["build"], all: ["build"] },
  askingCaveat: "runs without subagents, and without its own rules for edits, commands and the web",
  environment(policy, env): Record<string, string> {
    if (policy === "all") return {};
    const settings = settingsIn(env.OPENCODE_CONFIG_CONTENT);
    const agents = fieldsOf(settings.agent);
    // For this mode alone: a general rule would also lift the plan mode's ban on edits.
    const build = { ...fieldsOf(agents.build), permission: { edit: "ask" } };
    return {
      OPENCODE_PERMISSION: JSON.stringify({ ...settingsIn(env.OPENCODE_PERMISSION), ...RULES }),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...settings, agent: { ...agents, build } }),
    };
  },
  signInCommand: (argv) => [...withoutAcp(argv), "auth", "login"],
  instructions: {
    reads: ["AGENTS.md", ".opencode/", ".agents/", ".claude/skills/"],
    fallback: "CLAUDE.md",
  },

  // Only the first title names the tool, and a command that fails is still `completed`.
  repairCall: (_use, { firstTitle, rawOutput }) => ({
    ...(firstTitle && { toolName: firstTitle }),
    exitCode: numberOf(fieldsOf(fieldsOf(rawOutput).metadata).exit),
  }),

  // It reports the last model request alone, which is the whole turn only if no tool was called.
  usageOf: (answer, { calls }) => (calls === 0 ? usageIn(answer) : undefined),

  // On start it sets up a .opencode folder for plugins, and adds `$schema` to its configuration.
  isByproduct(path, before, after) {
    if (!before) {
      return /(^|\/)\.opencode\/(\.gitignore$|package(-lock)?\.json$|bun\.lock$|node_modules\/)/.test(
        path,
      );
    }
    if (!after || !/(^|\/)opencode\.jsonc?$/.test(path)) return false;
    const withoutSchema = (file: Uint8Array) =>
      decodeText(file).replace(/^\s*\{\s*("\$schema": "[^"]*",?\s*)?/, "");
    return withoutSchema(before) === withoutSchema(after);
  },
};

function settingsIn(json = "") {
  return fieldsOf(parse(json));
}
