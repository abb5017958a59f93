// opencode.
import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import { decodeText } from "../../platform/documents";
import { fieldsOf, numberOf } from "../../trace/fields";
import { withoutAcp, type Quirks } from "./quirks";

const ASK = { edit: "ask", bash: "ask", webfetch: "ask", websearch: "ask" };

export const opencode: Quirks = {
  name: /^opencode$/i,
  // No mode of its own asks, so the policy goes into its configuration.
  modes: { ask: ["build"], edits: ["build"], all: ["build"] },
  environment: (policy, env): Record<string, string> =>
    policy === "all"
      ? {}
      : { OPENCODE_PERMISSION: JSON.stringify({ ...ASK, ...settingsIn(env.OPENCODE_PERMISSION) }) },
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
  usageOf: ({ usage }, { calls }) => (calls === 0 ? (usage ?? undefined) : undefined),

  // On start it sets up a .opencode folder for plugins, and adds `$schema` to its configuration.
  isByproduct(path, before, after) {
    if (!before) {
      return /(^|\/)\.opencode\/(\.gitignore$|package(-lock)?\.json$|bun\.lock$|node_modules\/)/.test(
        path,
      );
    }
    if (!after || !/(^|\/)opencode\.jsonc?$/.test(path)) return false;
    const withoutSchema = (file: Uint8Array) => ({ ...settingsIn(decodeText(file)), $schema: "" });
    return isDeepStrictEqual(withoutSchema(before), withoutSchema(after));
  },
};

function settingsIn(json = "") {
  return fieldsOf(parse(json));
}
