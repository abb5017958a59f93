// Separates what a person typed from the context that the agent's program put around it.
import { listOf, stringOf } from "../../trace/fields";
import type { Mark } from "../transcript";
import { textOf } from "./format";

/** Only known tags go, since people write tags of their own into requests. */
const PROGRAM_TAGS = `
  system-reminder local-command-\\w+ bash-(?:input|stdout|stderr) task-notification
  user-prompt-submit-hook user-memory-input environment_context user_instructions turn_aborted
  user_shell_command user_action subagent_notification recommended_plugins session_context
  hook_context state_snapshot`;
/** These hold something that the person pointed to, and that a fresh run will not get. */
const ATTACHMENT_TAGS =
  "ide_\\w+ in-app-browser-context (?:skill|file|image)(?=\\sname=|>\\s*<[n/])";

const blocksOf = (tags: string) =>
  new RegExp(`^[ \\t]*<(${tags.trim().split(/\s+/).join("|")})(?:\\s[^>]*)?>[^]*?</\\1>\\s*`, "gm");
const PROGRAM_BLOCKS = blocksOf(PROGRAM_TAGS);
const ATTACHMENT_BLOCKS = blocksOf(ATTACHMENT_TAGS);

const PROGRAM_TEXT = new RegExp(
  `^(${[
    "# AGENTS\\.md instructions",
    "\\[Request interrupted by user",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous",
    "This is the Gemini CLI\\. We are setting up",
    "Here is (the user's editor context|a summary of changes in the user's editor)",
    "System: Please continue",
  ].join("|")})`,
);
const BEFORE_REQUEST = /^(?:# [^]*\n)?## My request(?: for Codex)?:\s*/;
const AFTER_REQUEST = /\s*--- Content from referenced files ---[^]*/;

/** The text is empty for a message that the program wrote by itself. */
export function typedIn(content: unknown): [text: string, marks: Mark[]] {
  const parts = (Array.isArray(content) ? content : [content]).map((part) =>
    textOf(part).replaceAll("\r\n", "\n").replace(PROGRAM_BLOCKS, "").trim(),
  );
  const given = parts.filter((part) => part !== "" && !PROGRAM_TEXT.test(part)).join("\n");
  const text = given
    .replace(ATTACHMENT_BLOCKS, "")
    .replace(BEFORE_REQUEST, "")
    .replace(AFTER_REQUEST, "")
    .trim();
  const hasMedia = listOf(content).some(
    (part) => "inlineData" in part || /image|document|file/i.test(stringOf(part.type) ?? ""),
  );
  return [text, hasMedia || text !== given ? ["attachments"] : []];
}
